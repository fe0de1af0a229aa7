import { useMemo } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../shared/base/errors.ts';
import { Turns } from '../../shared/base/serial-queue.ts';
import type { Scope } from '../../shared/review/inbox/bulk.ts';
import type { Appraised, Change } from '../../shared/sync/steward/change.ts';
import { useProject, type Project } from './project.ts';
import { go } from './route.ts';

/** Changes to decide together. They are fixed when picked, so that a pull cannot slip one more in. */
export interface Picked {
  readonly ids: ReadonlySet<string>;
  readonly title: string;
  /** Absent where they were picked one by one. */
  readonly scope?: Scope | undefined;
}

/** What the detail pane shows. A refused decision goes back to the view that it was made in. */
export interface View {
  readonly selected?: Appraised | undefined;
  /** The inbox when `selected` was last in it. While this is set, that change stays on screen even if a pull takes it away. */
  readonly listed?: readonly Appraised[] | undefined;
  readonly picked?: Picked | undefined;
  /** The box that is open. */
  readonly typing?: 'wording' | 'reason' | undefined;
}

export interface Refusal {
  readonly problem: Problem;
  readonly view: View & { readonly selected: Appraised };
}

export interface Wording {
  readonly text: string;
  /** It was typed into the change's own lines, before the core had sent the whole passage. */
  readonly isEarly: boolean;
}

interface ReviewState extends View {
  /** Changes that were decided a moment ago. They leave the list at once, so that the next key goes to the next change. */
  readonly deciding: ReadonlySet<string>;
  /** An undo moves the selection once it is done. Until then a key would decide the wrong change. */
  readonly undoing: number;
  /** Counts the user's moves, so that a late answer can tell whether they have gone on to something else. */
  readonly moves: number;
  /** By change, what was typed for it. */
  readonly wordings: Readonly<Record<string, Wording | undefined>>;
  readonly reasons: Readonly<Record<string, string | undefined>>;
  /** The one agent whose changes are listed; empty for all. */
  readonly agent: string;
  /** Each stays until its change has been shown and left. */
  readonly refusals: readonly Refusal[];
}

export const useReview = create<ReviewState>(() => ({
  deciding: new Set(),
  undoing: 0,
  moves: 0,
  wordings: {},
  reasons: {},
  agent: '',
  refusals: [],
}));

/** Decisions and undos reach the core in the order of the keys. */
export const decisionTurns = new Turns();

export const afterDecisions = (): Promise<unknown> => decisionTurns.done;

export function currentChanges(): readonly Appraised[] {
  const { project } = useProject.getState();
  return project?.kind === 'fleet' ? project.changes : [];
}

export function useUndecided(project: Project): readonly Appraised[] {
  const deciding = useReview((state) => state.deciding);
  return useMemo(
    () => (project.kind === 'fleet' ? project.changes.filter(({ id }) => !deciding.has(id)) : []),
    [project, deciding],
  );
}

export function changeView(view: View): void {
  useReview.setState((state) => {
    const { selected } = { ...state, ...view };
    const left = selected?.id === state.selected?.id ? undefined : state.selected?.id;
    return {
      ...view,
      agent: selected && selected.agent !== state.agent ? '' : state.agent,
      refusals: state.refusals.filter((refusal) => refusal.view.selected.id !== left),
      moves: state.moves + 1,
    };
  });
}

export const select = (change: Appraised | undefined): void =>
  changeView({ selected: change, listed: currentChanges(), typing: undefined });

/** `agent` is empty for all. */
export function showOnly(agent: string): void {
  useReview.setState(({ moves }) => ({
    agent,
    listed: undefined,
    picked: undefined,
    typing: undefined,
    moves: moves + 1,
  }));
}

export function openInbox(agent: string): void {
  showOnly(agent);
  go({ screen: 'inbox' });
}

export function togglePicked({ id }: Change): void {
  const { picked } = useReview.getState();
  const ids = new Set(picked?.ids);
  if (!ids.delete(id)) ids.add(id);
  changeView({ picked: ids.size > 0 ? { title: 'Picked by hand', ...picked, ids } : undefined, typing: undefined });
}
