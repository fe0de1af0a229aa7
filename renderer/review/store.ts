import { useMemo } from 'react';
import { create } from 'zustand';
import { profileFor } from '../../shared/boot/runtimes.ts';
import { problemOf, type Problem } from '../../shared/errors.ts';
import type { Scope } from '../../shared/review/bulk.ts';
import type { Appraised, Change } from '../../shared/review/change.ts';
import { count } from '../../shared/text/wording.ts';
import { Turns } from '../../shared/turns.ts';
import { call } from '../api/client.ts';
import { go, useRoute } from '../app/route.ts';
import { toast, toastError } from '../app/store.ts';
import { refresh, useProject, type Project } from '../project/store.ts';

/** Changes to decide together. They are fixed when picked, so that a pull cannot slip one more in. */
export interface Picked {
  readonly ids: ReadonlySet<string>;
  readonly title: string;
  /** Absent where they were picked one by one. */
  readonly scope?: Scope | undefined;
}

interface ReviewState {
  /** Changes that were decided a moment ago. They leave the list at once, so that the next key goes to the next change. */
  readonly deciding: ReadonlySet<string>;
  /** An undo moves the selection once it is done. Until then a key would decide the wrong change. */
  readonly undoing: number;
  readonly selected?: string | undefined;
  /** By change, the steward's wording that is not accepted yet. */
  readonly wordings: Readonly<Record<string, string>>;
  /** The one agent whose changes are listed; empty for all. */
  readonly agent: string;
  readonly picked?: Picked | undefined;
  /** The last decision's, if it was refused over what may be a false alarm. */
  readonly refusal?: Problem | undefined;
}

export const useReview = create<ReviewState>(() => ({ deciding: new Set(), undoing: 0, wordings: {}, agent: '' }));

/** `agent` is empty for all. */
export function openInbox(agent: string): void {
  useReview.setState({ agent, picked: undefined });
  go({ screen: 'inbox' });
}

export function useUndecided(project: Project): readonly Appraised[] {
  const deciding = useReview((state) => state.deciding);
  return useMemo(
    () => (project.kind === 'fleet' ? project.changes.filter(({ id }) => !deciding.has(id)) : []),
    [project, deciding],
  );
}

/** Decisions and undos reach the core in the order of the keys. */
const turns = new Turns();

export const afterDecisions = (): Promise<unknown> => turns.done;

const idsIn = (project: Project | undefined): string[] =>
  project?.kind === 'fleet' ? project.changes.map(({ id }) => id) : [];

/** Takes back one decision, or else the last. */
export function undoDecision(root: string, action?: string): Promise<void> {
  const countUndoing = (by: number): void => useReview.setState(({ undoing }) => ({ undoing: undoing + by }));
  countUndoing(1);
  return turns
    .take(async () => {
      const before = new Set(idsIn(useProject.getState().project));
      const { undone } = await call('fleet.undo', { root, id: action, kind: 'decision' });
      await refresh();
      useReview.setState(({ selected }) => ({
        selected: idsIn(useProject.getState().project).find((id) => !before.has(id)) ?? selected,
      }));
      toast(`Undone: ${undone}.`);
    })
    .catch(toastError)
    .finally(() => countUndoing(-1));
}

export type Action = 'accept' | 'reject' | 'both' | 'share';
export type Decide = (action: Action, changes: readonly Change[], reason?: string) => void;

const DONE: Record<Action, (changes: string) => string> = {
  accept: (changes) => `Accepted ${changes}.`,
  reject: (changes) => `Rejected ${changes}.`,
  both: () => 'Kept both.',
  share: () => 'Moved into shared memory.',
};

function isGuarded({ agent, path, held }: Change): boolean {
  const member = useProject.getState().project?.members.find(({ name }) => name === agent);
  return !held && member !== undefined && profileFor(member.subject.runtime).guarded.includes(path);
}

export function decide(root: string, action: Action, changes: readonly Change[], reason?: string): void {
  const ids = changes.map(({ id }) => id);
  useReview.setState(({ deciding }) => ({
    deciding: new Set([...deciding, ...ids]),
    picked: undefined,
    refusal: undefined,
  }));
  const caveat =
    action === 'reject' && changes.some(isGuarded)
      ? ' In a guarded file, it is live until you deploy and the agent takes it out.'
      : '';
  void turns.take(async () => {
    await call(`review.${action}`, { root, ids, reason }).then(
      () => toast(DONE[action](count(ids.length, 'change')) + caveat, { undo: () => undoDecision(root) }),
      (error: unknown) => {
        const refusal = problemOf(error);
        if (refusal.secrets && useRoute.getState().screen === 'inbox') useReview.setState({ refusal });
        else toastError(error);
      },
    );
    await refresh();
    const done = new Set(ids);
    useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding].filter((id) => !done.has(id))) }));
  });
}

export const select = (change: Change | undefined): void => change && useReview.setState({ selected: change.id });

export function togglePicked({ id }: Change): void {
  useReview.setState(({ picked }) => {
    const ids = new Set(picked?.ids);
    if (!ids.delete(id)) ids.add(id);
    return { picked: ids.size > 0 ? { title: 'Picked by hand', ...picked, ids } : undefined };
  });
}

export function acceptEdited(root: string, { id }: Change, text: string): Promise<void> {
  return turns.take(async () => {
    await call('review.edit', { root, id, text });
    await refresh();
    toast('Accepted as you edited it.', { undo: () => undoDecision(root) });
  });
}
