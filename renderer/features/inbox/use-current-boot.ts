// Keeps a card's cut and cost true while its changes are decided. Other cards' decisions count too: files share one budget.
import { useEffect, useMemo, useState } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { joinSpans } from '../../../shared/base/text/words.ts';
import type { CardDiff, CardPart } from '../../../shared/review/inbox/card-diff.ts';
import { callCommand } from '../../api/client.ts';
import type { FleetProject } from '../../state/project.ts';
import { useReview, type InboxCard } from '../../state/review.ts';
import type { LoadedDiff } from './use-card-diffs.ts';
import type { CardEntries } from './use-card-entries.ts';

/** A card that is decided sooner than this does not keep the core busy. */
const RECALCULATE_AFTER_MS = 1_000;

function withCutOf(current: CardDiff, part: CardPart): CardPart {
  const now = part.held ? undefined : current.parts.findLast(({ path }) => path === part.path);
  if (!now) return part;
  const copies = groupBy(
    now.lines.filter(({ mark }) => mark !== 'removed'),
    ({ spans }) => joinSpans(spans),
  );
  const lines = part.lines.map((line) =>
    line.mark === 'removed' ? line : { ...line, isCut: copies.get(joinSpans(line.spans))?.shift()?.isCut },
  );
  return { ...part, lines };
}

/** The lines as they were shown, with the cut and the cost of accepting the changes that are left. */
export function useCurrentBoot(
  { root, revision }: FleetProject,
  { agent, path }: InboxCard,
  shown: LoadedDiff | undefined,
  { waiting, isOutdated }: CardEntries,
): CardDiff | undefined {
  const [current, setCurrent] = useState<CardDiff>();
  const ids = waiting.map(({ id }) => id).join();
  // It waits for the decisions, which it would otherwise delay.
  const isIdle = useReview(({ deciding }) => deciding.size === 0);
  // If the agent has changed the text, the card says so, and keeps the cost of the text that it shows.
  const isDue = isIdle && !isOutdated && ids !== '' && shown !== undefined && shown.revision !== revision;
  useEffect(() => {
    if (!isDue) return undefined;
    let isWanted = true;
    const timer = setTimeout(() => {
      callCommand('review.cards', { root, cards: [{ agent, path, changes: ids.split(',') }] })
        .then(([diff]) => isWanted && setCurrent(diff))
        .catch(() => undefined);
    }, RECALCULATE_AFTER_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [root, revision, agent, path, ids, isDue]);

  const diff = shown?.result;
  return useMemo(
    () => (diff && current ? { cost: current.cost, parts: diff.parts.map((part) => withCutOf(current, part)) } : diff),
    [diff, current],
  );
}
