// Loads the text of the open card and of the next ones, so that no key waits for the core.
import { useEffect } from 'react';
import { create } from 'zustand';
import { toProblem } from '../../../shared/base/errors.ts';
import type { CardDiff } from '../../../shared/review/inbox/card-diff.ts';
import { callCommand } from '../../api/client.ts';
import type { CommandState } from '../../api/hooks.ts';
import type { InboxCard } from '../../state/review.ts';

export interface LoadedDiff extends CommandState<CardDiff> {
  /** The fleet's revision when it was loaded. */
  readonly revision: string;
}

interface DiffCache {
  readonly diffs: ReadonlyMap<string, LoadedDiff>;
  readonly isLoading: boolean;
}

const useDiffCache = create<DiffCache>(() => ({ diffs: new Map(), isLoading: false }));

/** Differs whenever the card's changes do. */
export const getCardVersion = ({ key, changes }: InboxCard): string => `${key} ${changes.map(({ id }) => id).join()}`;

export function useCardDiff(card: InboxCard): LoadedDiff | undefined {
  const version = getCardVersion(card);
  return useDiffCache(({ diffs }) => diffs.get(version));
}

/** All `cards` belong to `agent`, whose files the core then reads only once. */
async function loadDiffs(root: string, revision: string, agent: string, cards: readonly InboxCard[]): Promise<void> {
  useDiffCache.setState({ isLoading: true });
  const input = cards.map(({ path, changes }) => ({ agent, path, changes: changes.map(({ id }) => id) }));
  const states = await callCommand('review.cards', { root, cards: input }).then(
    (diffs): CommandState<CardDiff>[] => diffs.map((result) => ({ result })),
    (error: unknown) => cards.map(() => ({ problem: toProblem(error) })),
  );
  const loaded = cards.map((card, at) => [getCardVersion(card), { ...states[at], revision }] as const);
  useDiffCache.setState(({ diffs }) => ({ diffs: new Map([...diffs, ...loaded]), isLoading: false }));
}

/** Loads `wanted` in order, with one request at a time. Otherwise holding a key down would queue one for each card. */
export function usePrefetchedDiffs(root: string, revision: string, wanted: readonly InboxCard[]): void {
  const { diffs, isLoading } = useDiffCache();
  useEffect(() => {
    const missing = wanted.filter((card) => {
      const diff = diffs.get(getCardVersion(card));
      return !diff || (diff.problem && diff.revision !== revision);
    });
    const [first] = missing;
    if (!first || isLoading || useDiffCache.getState().isLoading) return;
    // The open card does not wait for the others.
    const batch = first === wanted[0] ? [first] : missing.filter(({ agent }) => agent === first.agent);
    void loadDiffs(root, revision, first.agent, batch);
  }, [root, revision, wanted, diffs, isLoading]);
  // The text around the changes can be edited on other screens.
  useEffect(() => () => useDiffCache.setState({ diffs: new Map() }), []);
}
