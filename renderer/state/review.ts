import { useMemo } from 'react';
import { create } from 'zustand';
import type { Problem } from '../../shared/base/errors.ts';
import { SerialQueue } from '../../shared/base/serial-queue.ts';
import type { ChangeFilter } from '../../shared/review/inbox/bulk.ts';
import type { AnnotatedChange, Change } from '../../shared/sync/steward/change.ts';
import { useProject, type LoadedProject } from './project.ts';
import { navigate } from './route.ts';

/** Changes to decide together. The set is fixed when it is selected, so that a pull cannot add to it. */
export interface PickedChanges {
  readonly ids: ReadonlySet<string>;
  readonly title: string;
  /** Undefined if they were selected one by one. */
  readonly scope?: ChangeFilter | undefined;
}

/** What the detail pane shows. After a refused decision, the view in which it was made is restored. */
export interface InboxView {
  readonly selected?: AnnotatedChange | undefined;
  /** The last list that contained `selected`. While it is set, that change stays on screen even if a pull removes it. */
  readonly listed?: readonly AnnotatedChange[] | undefined;
  readonly picked?: PickedChanges | undefined;
  /** The text box that is open. */
  readonly typing?: 'wording' | 'reason' | undefined;
}

export interface RefusedDecision {
  readonly problem: Problem;
  readonly view: InboxView & { readonly selected: AnnotatedChange };
}

interface EditedText {
  readonly text: string;
  /** It was typed before the whole passage had loaded, so it covers only the change's own lines. */
  readonly isEarly: boolean;
}

interface ReviewState extends InboxView {
  /** Changes whose decisions are being recorded. They leave the list at once, so that the next key acts on the next one. */
  readonly deciding: ReadonlySet<string>;
  /** The number of undos in progress. An undo moves the selection, so decisions are ignored until it is done. */
  readonly undoing: number;
  /** Counts the user's moves, so that a late response can tell whether the user has moved on. */
  readonly moves: number;
  /** The typed text for each change, by id. */
  readonly wordings: Readonly<Record<string, EditedText | undefined>>;
  readonly reasons: Readonly<Record<string, string | undefined>>;
  /** The agent whose changes are listed. Empty for all agents. */
  readonly agent: string;
  /** Each is shown until the user has seen its change and moved on. */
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

/** Decisions and undos reach the core in the order in which the user made them. */
export const decisionQueue = new SerialQueue();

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
    const deselectedId = selected?.id === state.selected?.id ? undefined : state.selected?.id;
    return {
      ...view,
      agent: selected && selected.agent !== state.agent ? '' : state.agent,
      refusals: state.refusals.filter((refusal) => refusal.view.selected.id !== deselectedId),
      moves: state.moves + 1,
    };
  });
}

export const selectChange = (change: AnnotatedChange | undefined): void =>
  setInboxView({ selected: change, listed: getCurrentChanges(), typing: undefined });

/** `agent` is empty for all. */
export function filterInbox(agent: string): void {
  const moves = useReview.getState().moves + 1;
  useReview.setState({ agent, moves, listed: undefined, picked: undefined, typing: undefined });
}

export function openInbox(agent: string): void {
  filterInbox(agent);
  navigate({ screen: 'inbox' });
}

export function togglePicked({ id }: Change): void {
  const { picked } = useReview.getState();
  const ids = new Set(picked?.ids);
  if (!ids.delete(id)) ids.add(id);
  setInboxView({
    picked: ids.size > 0 ? { title: 'Selected one by one', ...picked, ids } : undefined,
    typing: undefined,
  });
}
