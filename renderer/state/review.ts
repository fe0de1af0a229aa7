import { useMemo } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../shared/base/errors.ts';
import { SerialQueue } from '../../shared/base/serial-queue.ts';
import type { ChangeFilter } from '../../shared/review/inbox/bulk.ts';
import type { AnnotatedChange, Change } from '../../shared/sync/steward/change.ts';
import { useProject, type LoadedProject } from './project.ts';
import { navigate } from './route.ts';

/** Changes to decide together. They are fixed when picked, so that a pull cannot slip one more in. */
export interface PickedChanges {
  readonly ids: ReadonlySet<string>;
  readonly title: string;
  /** Absent where they were picked one by one. */
  readonly scope?: ChangeFilter | undefined;
}

/** What the detail pane shows. A refused decision goes back to the view that it was made in. */
export interface InboxView {
  readonly selected?: AnnotatedChange | undefined;
  /** The inbox when `selected` was last in it. While this is set, that change stays on screen even if a pull takes it away. */
  readonly listed?: readonly AnnotatedChange[] | undefined;
  readonly picked?: PickedChanges | undefined;
  /** The box that is open. */
  readonly typing?: 'wording' | 'reason' | undefined;
}

export interface RefusedDecision {
  readonly problem: Problem;
  readonly view: InboxView & { readonly selected: AnnotatedChange };
}

export interface EditedText {
  readonly text: string;
  /** It was typed into the change's own lines, before the core had sent the whole passage. */
  readonly isEarly: boolean;
}

interface ReviewState extends InboxView {
  /** Changes that were decided a moment ago. They leave the list at once, so that the next key goes to the next change. */
  readonly deciding: ReadonlySet<string>;
  /** An undo moves the selection once it is done. Until then a key would decide the wrong change. */
  readonly undoing: number;
  /** Counts the user's moves, so that a late answer can tell whether they have gone on to something else. */
  readonly moves: number;
  /** By change, what was typed for it. */
  readonly wordings: Readonly<Record<string, EditedText | undefined>>;
  readonly reasons: Readonly<Record<string, string | undefined>>;
  /** The one agent whose changes are listed; empty for all. */
  readonly agent: string;
  /** Each stays until its change has been shown and left. */
  readonly refusals: readonly RefusedDecision[];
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
export const decisionQueue = new SerialQueue();

export const waitForDecisions = (): Promise<unknown> => decisionQueue.done;

export function getCurrentChanges(): readonly AnnotatedChange[] {
  const { project } = useProject.getState();
  return project?.kind === 'fleet' ? project.changes : [];
}

export function useUndecidedChanges(project: LoadedProject): readonly AnnotatedChange[] {
  const deciding = useReview((state) => state.deciding);
  return useMemo(
    () => (project.kind === 'fleet' ? project.changes.filter(({ id }) => !deciding.has(id)) : []),
    [project, deciding],
  );
}

export function setInboxView(view: InboxView): void {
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

export const selectChange = (change: AnnotatedChange | undefined): void =>
  setInboxView({ selected: change, listed: getCurrentChanges(), typing: undefined });

/** `agent` is empty for all. */
export function filterInbox(agent: string): void {
  useReview.setState(({ moves }) => ({
    agent,
    listed: undefined,
    picked: undefined,
    typing: undefined,
    moves: moves + 1,
  }));
}

export function openInbox(agent: string): void {
  filterInbox(agent);
  navigate({ screen: 'inbox' });
}

export function togglePicked({ id }: Change): void {
  const { picked } = useReview.getState();
  const ids = new Set(picked?.ids);
  if (!ids.delete(id)) ids.add(id);
  setInboxView({ picked: ids.size > 0 ? { title: 'Picked by hand', ...picked, ids } : undefined, typing: undefined });
}
