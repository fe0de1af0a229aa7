import { getWordSet, scoreSimilarity } from '../../base/text/words.ts';
import type { Change } from '../../sync/steward/change.ts';

/** Below this, two changes share little more than "the" and "is". */
const MIN_SIMILARITY = 0.25;

const getChangeWords = ({ added, removed }: Change): ReadonlySet<string> =>
  getWordSet([...removed, ...added].join('\n'));

/** Finds a change again after its agent has edited it. `before` is the last inbox that contained it. */
export function findSuccessor<T extends Change>(
  old: Change,
  before: readonly Change[],
  now: readonly T[],
): T | undefined {
  const [known, words] = [new Set(before.map(({ id }) => id)), getChangeWords(old)];
  return now
    .filter(({ id, agent, path }) => !known.has(id) && agent === old.agent && path === old.path)
    .map((change) => ({ change, score: scoreSimilarity(words, getChangeWords(change)) }))
    .filter(({ score }) => score >= MIN_SIMILARITY)
    .toSorted((a, b) => b.score - a.score)[0]?.change;
}
