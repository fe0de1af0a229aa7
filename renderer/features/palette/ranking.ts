import { defaultFilter } from 'cmdk';
import type { PaletteEntry, PaletteGroup } from './entries.ts';

const MAX_GROUP_SIZE = 8;
/** Below this score, the typed letters are only scattered across the label. */
const MIN_SCORE = 0.1;

const splitWords = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[\s/]+/)
    .filter(Boolean);

/** Every word must match, in any order: "ops retire" equals "retire ops". Among equal matches, the shorter label wins. */
function scoreEntry({ label, detail = '', alias = '' }: PaletteEntry, words: readonly string[]): number {
  const text = splitWords(`${label} ${detail} ${alias}`).join(' ');
  const scores = words.map((word) => defaultFilter(text, word));
  return scores.some((score) => score < MIN_SCORE)
    ? 0
    : scores.reduce((all, score) => all * score * 0.999 ** text.length, 1);
}

/** Keeps the best entries of each group, and puts the group with the best match first. */
export function rankGroups(groups: readonly PaletteGroup[], typed: string): PaletteGroup[] {
  const words = splitWords(typed);
  return groups
    .map(([title, entries]) => ({
      title,
      matches: entries
        .map((entry) => ({ entry, score: scoreEntry(entry, words) }))
        .filter(({ score }) => score > 0)
        .toSorted((a, b) => b.score - a.score)
        .slice(0, words.length === 0 && title === 'Actions' ? undefined : MAX_GROUP_SIZE),
    }))
    .filter(({ matches }) => matches.length > 0)
    .toSorted((a, b) => (b.matches[0]?.score ?? 0) - (a.matches[0]?.score ?? 0))
    .map(({ title, matches }) => [title, matches.map(({ entry }) => entry)]);
}

/** Enter runs the first entry, so move the best entry that is not destructive to the top. */
export function withSafeFirst(groups: readonly PaletteGroup[]): PaletteGroup[] {
  const isSafe = ({ destructive }: PaletteEntry): boolean => !destructive;
  const leader = groups.find(([, entries]) => entries.some(isSafe));
  const first = leader?.[1].find(isSafe);
  if (!leader || !first) return [];
  const [title, entries] = leader;
  return [
    [title, [first, ...entries.filter((entry) => entry !== first)]],
    ...groups.filter((group) => group !== leader),
  ];
}
