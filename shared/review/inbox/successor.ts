import { likeness, wordsOf } from '../../base/text/words.ts';
import type { Change } from '../../sync/steward/change.ts';

/** Below this, two changes share little more than "the" and "is". */
const LEAST_LIKENESS = 0.25;

const wordsIn = ({ added, removed }: Change): ReadonlySet<string> => wordsOf([...removed, ...added].join('\n'));

/** Finds a change again after its agent has edited it. `before` is the last inbox that contained it. */
export function successorOf<T extends Change>(
  old: Change,
  before: readonly Change[],
  now: readonly T[],
): T | undefined {
  const [known, words] = [new Set(before.map(({ id }) => id)), wordsIn(old)];
  return now
    .filter(({ id, agent, path }) => !known.has(id) && agent === old.agent && path === old.path)
    .map((change) => ({ change, score: likeness(words, wordsIn(change)) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .toSorted((a, b) => b.score - a.score)[0]?.change;
}
