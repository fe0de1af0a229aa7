// Tells what a change alters: its words, or only numbers, punctuation, spacing or the place of its text.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { getIndent } from '../../base/text/markdown.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import { combineDifferences, compareWording, type WordingDifference } from '../../base/text/wording.ts';
import { getRowUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';
import type { ChangeDifference } from '../../sync/steward/change.ts';
import { getIncomingRows, getOutgoingRows, type InboxItem } from './inbox.ts';

const WORDS: WordingDifference = { difference: 'words' };

/** A fenced block, front matter, or a line that is indented as code. */
export const isCodeBlock = ({ kind, owner, text }: TextUnit): boolean =>
  kind === 'fence' || (kind === 'text' && owner?.kind !== 'item' && (getIndent(text) >= 4 || text.startsWith('\t')));

export const getItemNumber = (text: string): string | undefined => /^\s*(\d{1,9})[.)](?:\s|$)/.exec(text)?.[1];

/** For each row, how many unchanged rows are above it. */
const getPlaces = memoizeWeak(({ rows }: TextMerge) => {
  let place = 0;
  return new Map(rows.map((row) => [row, row.change ? place : place++]));
});

/** The numbered items that count on from the one above them, or start a list. Other numbers may be facts. */
const getCountedItems = memoizeWeak(({ units }: ParsedDoc) => {
  const last = new Map<TextUnit | undefined, number>();
  return new Set(
    units.filter(({ text, owner }) => {
      const number = Number(getItemNumber(text));
      if (Number.isNaN(number)) return false;
      const isCounted = number <= 1 || last.get(owner) === number - 1;
      last.set(owner, number);
      return isCounted;
    }),
  );
});

function compareRows(merge: TextMerge, rows: readonly MergeRow[]): WordingDifference {
  const [removed, added] = [getOutgoingRows(rows), getIncomingRows(rows)];
  const getLines = (side: readonly MergeRow[]): string[] => side.flatMap(({ text }) => text.split('\n'));
  const wording = compareWording(getLines(removed), getLines(added));
  const [from, to] = [removed, added].map(([first]) => getItemNumber(first?.text ?? ''));
  if (from === to || wording.difference === 'words') return wording;
  // A number that gave way to a bullet is judged by its old list.
  const [doc, unit] = to === undefined ? [merge.approved, removed[0]?.approved] : [merge.work, added[0]?.work];
  if (unit && getCountedItems(doc).has(unit)) return wording;
  return from && to ? combineDifferences([{ difference: 'numbers', values: [{ from, to }] }, wording]) : WORDS;
}

/** Whether each line has one counterpart, and some are in a new place. */
function isReordering(rows: readonly MergeRow[]): boolean {
  const [removed, added] = [new Set(getOutgoingRows(rows)), getIncomingRows(rows)];
  return (
    removed.size === added.length &&
    added.every(({ replaces }) => replaces && removed.has(replaces)) &&
    added.some(({ change, isElsewhere }) => change === 'move' || isElsewhere)
  );
}

export function classifyDifference({
  change,
  layer: { merge, groups, path },
  rows,
  wipe,
}: InboxItem): ChangeDifference {
  if (change.movedTo !== undefined || change.kind === 'rename') return { difference: 'file' };
  if (!merge || !groups || wipe || rows.length === 0) return WORDS;
  // A heading that comes or goes with the change is part of it, even if another change lists it.
  if (groups.withHeadings(rows).size > rows.length) return WORDS;
  const edited = rows.filter((row) => row.change !== 'move');
  if (edited.length === 0) return { difference: 'order' };
  if (!isMarkdown(path) || edited.some((row) => isCodeBlock(getRowUnit(row)))) return WORDS;

  if (isReordering(rows)) {
    const pairs = getIncomingRows(edited).map((row) => compareRows(merge, [assertDefined(row.replaces), row]));
    // A number that changed in a line that also moved is more than a new number.
    return ['words', 'numbers'].includes(combineDifferences(pairs).difference) ? WORDS : { difference: 'order' };
  }
  if (edited.length < rows.length) return WORDS;
  // Each place is compared by itself, so that a word cannot pass an unchanged line unnoticed.
  const places = groupBy(rows, (row) => getPlaces(merge).get(row));
  return combineDifferences([...places.values()].map((own) => compareRows(merge, own)));
}
