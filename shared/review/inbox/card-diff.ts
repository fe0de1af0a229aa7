// The text of a card: each file in full, with the changes marked and the lines that the boot would cut.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { parseDoc } from '../../base/text/units.ts';
import { joinSpans, markChangedWords, type MarkedSpan } from '../../base/text/words.ts';
import { isLive, type MergeRow } from '../../sync/merge/rows.ts';
import type { BootComparison, BootLine, ChangeCost } from './cost.ts';
import { getIncomingRows, getOutgoingRows, type EditLayer, type InboxItem } from './inbox.ts';

/** One line of a file. Blank lines are left out, except inside a fenced block. */
export interface CardLine {
  /** `pending` is a line of an undecided change that is not on this card. */
  readonly mark: 'same' | 'added' | 'removed' | 'pending';
  /** The text, with the changed words marked. */
  readonly spans: readonly MarkedSpan[];
  /** The id of the change that it belongs to. A new or removed heading belongs to the first change under it. */
  readonly change?: string | undefined;
  /** Its number in the approved file, and in the agent's copy. */
  readonly line?: number | undefined;
  readonly newLine?: number | undefined;
  /** 1 to 6 for a heading. */
  readonly level?: number | undefined;
  readonly hasBlankAbove?: boolean | undefined;
  /** Whether some or all of it is cut from the prompt once the card is accepted. */
  readonly isCut?: boolean | undefined;
  /** For the new wording of a line: the index of the line that has its old wording. */
  readonly rewords?: number | undefined;
}

/** The agent's copy of a file, or one held change on top of the approved text, or the other end of a move. */
export interface CardPart {
  readonly path: string;
  readonly held: boolean;
  readonly lines: readonly CardLine[];
}

export interface CardDiff {
  readonly parts: readonly CardPart[];
  /** Of all the card's changes together. */
  readonly cost: ChangeCost;
}

const toPlainSpans = (text: string): MarkedSpan[] => [{ text, marked: false }];

function splitSpans(spans: readonly MarkedSpan[]): MarkedSpan[][] {
  const lines: MarkedSpan[][] = [[]];
  for (const { text, marked } of spans) {
    text.split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) assertDefined(lines.at(-1)).push({ text: part, marked });
    });
  }
  return lines;
}

/** Maps each new wording to the row that it replaces. */
function pairRewordedRows({ rows }: InboxItem): [MergeRow, MergeRow][] {
  const [removed, added] = [getOutgoingRows(rows), getIncomingRows(rows)];
  return added.flatMap((row): [MergeRow, MergeRow][] => {
    const old = row.replaces ?? (added.length === 1 && removed.length === 1 ? removed[0] : undefined);
    return old && row.change !== 'move' ? [[row, old]] : [];
  });
}

function mapRowsToChanges({ groups }: EditLayer, items: readonly InboxItem[]): Map<MergeRow, string> {
  const ids = new Map<MergeRow, string>();
  for (const { change, rows } of items) for (const row of [...rows, ...getOutgoingRows(rows)]) ids.set(row, change.id);
  // A removed heading stays if any line under it does.
  const taken = groups?.withHeadings(items.flatMap(({ rows }) => rows));
  for (const { change, rows } of items)
    for (const row of groups?.getHeadingsAbove(rows) ?? [])
      if (taken?.has(row) && !ids.has(row)) ids.set(row, change.id);
  return ids;
}

/** Asked once for each line of the booted file, in order, it tells whether that line is cut. */
type CutCheck = (text: string) => boolean;

function createCutCheck(lines: readonly string[], lost: readonly BootLine[]): CutCheck {
  const cutNumbers = new Set(lost.map(({ line }) => line));
  const copies = groupBy(lines.keys(), (at) => lines[at]);
  return (text) => cutNumbers.has((copies.get(text)?.shift() ?? -1) + 1);
}

function listMergedLines(layer: EditLayer, items: readonly InboxItem[], isCut: CutCheck): CardLine[] {
  const ids = mapRowsToChanges(layer, items);
  const oldRows = new Map(items.flatMap(pairRewordedRows));
  const marks = new Map<MergeRow, MarkedSpan[]>();
  for (const [row, old] of oldRows) {
    const [before, after] = markChangedWords(old.text, row.text);
    marks.set(old, before).set(row, after);
  }

  const lines: CardLine[] = [];
  const starts = new Map<MergeRow | undefined, number>();
  for (const row of layer.merge?.rows ?? []) {
    const change = ids.get(row);
    const mark = change === undefined ? (row.approved ? 'same' : 'pending') : row.approved ? 'removed' : 'added';
    const { level, gap } = assertDefined(row.approved ?? row.work);
    const isInPrompt = change === undefined ? isLive(row) : mark === 'added';
    starts.set(row, lines.length);
    splitSpans(marks.get(row) ?? toPlainSpans(row.text)).forEach((spans, offset) => {
      lines.push({
        mark,
        spans,
        change,
        line: row.approved && row.approved.line + offset,
        newLine: row.work && isInPrompt ? row.work.line + offset : undefined,
        level: level || undefined,
        hasBlankAbove: (offset === 0 && gap !== '' && !oldRows.has(row)) || undefined,
        isCut: (isInPrompt && isCut(joinSpans(spans))) || undefined,
        rewords:
          row.text.includes('\n') || oldRows.get(row)?.text.includes('\n') ? undefined : starts.get(oldRows.get(row)),
      });
    });
  }
  return lines;
}

/** For a file that is deleted, or only renamed. */
const listApprovedLines = (text: string, mark: 'same' | 'removed', change: string): CardLine[] =>
  parseDoc(text).units.flatMap(({ text: unitText, line, level, gap }) =>
    unitText.split('\n').map((each, offset) => ({
      mark,
      spans: toPlainSpans(each),
      change: mark === 'removed' ? change : undefined,
      line: line + offset,
      level: level || undefined,
      hasBlankAbove: (offset === 0 && gap !== '') || undefined,
    })),
  );

/** A wipe's undecided lines come last, because they are in neither copy of the file. */
function listLayerLines(layer: EditLayer, items: readonly InboxItem[], isCut: CutCheck): CardLine[] {
  const deletion = items.find(({ change }) => change.kind === 'delete');
  const lines =
    deletion || !layer.merge
      ? listApprovedLines(layer.approved ?? '', deletion ? 'removed' : 'same', deletion?.change.id ?? '')
      : listMergedLines(layer, items, isCut);
  const lost = items.flatMap(({ change, wipes = [] }) =>
    wipes
      .flatMap((wipe) => wipe.lost.flatMap(({ text }) => text.split('\n')))
      .map((text): CardLine => ({ mark: 'removed', spans: toPlainSpans(text), change: change.id })),
  );
  return [...lines, ...lost];
}

/** All `items` must belong to one agent. The part for `path` comes first. */
export function buildCardDiff(
  { cost, getBootedFile }: BootComparison,
  path: string,
  items: readonly InboxItem[],
): CardDiff {
  const parts = [...groupBy(items, ({ layer }) => layer)].map(([layer, own]): CardPart => {
    const { lines, lost } = getBootedFile(layer.path);
    const isCut = createCutCheck(lines, lost);
    return { path: layer.path, held: layer.hold !== undefined, lines: listLayerLines(layer, own, isCut) };
  });
  return { parts: parts.toSorted((a, b) => Number(b.path === path) - Number(a.path === path)), cost };
}
