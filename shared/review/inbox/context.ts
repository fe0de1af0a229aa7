import { assertDefined } from '../../base/errors.ts';
import { markChangedWords, type MarkedSpan } from '../../base/text/words.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import type { ChangeInContext, ContextLine } from '../../sync/steward/change.ts';
import { getIncomingRows, getOutgoingRows, type InboxItem } from './inbox.ts';

const CONTEXT_ROWS = 3;
const GAP: ContextLine = { mark: 'gap', spans: [] };

/** The rows that the steward can reword: the lines that the agent added, or else the lines that it removed. */
export function getEditableRows({ change, rows }: InboxItem): readonly MergeRow[] {
  if (change.kind === 'move' || change.heldBecause === 'block') return [];
  return getIncomingRows(rows).length > 0 ? getIncomingRows(rows) : rows;
}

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

function markRewordedRows(rows: readonly MergeRow[]): Map<MergeRow, MarkedSpan[]> {
  const [removed, added] = [getOutgoingRows(rows), getIncomingRows(rows)];
  const marks = new Map<MergeRow, MarkedSpan[]>();
  for (const row of added) {
    const old = row.replaces ?? (added.length === 1 && removed.length === 1 ? removed[0] : undefined);
    if (!old || row.change === 'move') continue;
    const [before, after] = markChangedWords(old.text, row.text);
    marks.set(old, before).set(row, after);
  }
  return marks;
}

function getSurroundingLines({ change, layer, rows: own }: InboxItem): ContextLine[] {
  if (own.length === 0) {
    if (change.kind === 'edit') return [];
    const mark = change.kind === 'delete' ? 'removed' : 'same';
    const lines = (layer.approved ?? '')
      .trimEnd()
      .split(/\r\n|\r|\n/)
      .slice(0, mark === 'same' ? 2 * CONTEXT_ROWS : undefined);
    return lines.map((text, at) => ({ mark, spans: [{ text, marked: false }], line: at + 1 }));
  }

  const { rows } = assertDefined(layer.merge);
  const chosen = assertDefined(layer.groups).withHeadings(own);
  const outgoing = new Set(getOutgoingRows([...chosen]));
  const marks = markRewordedRows(own);
  const shown = new Set<number>();
  let heading = -1;
  rows.forEach((row, at) => {
    if ((row.approved ?? row.work)?.level) heading = at;
    if (!chosen.has(row) && !outgoing.has(row)) return;
    shown.add(heading);
    for (let near = at - CONTEXT_ROWS; near <= at + CONTEXT_ROWS; near++) shown.add(near);
  });

  const lines: ContextLine[] = [];
  rows.forEach((row, at) => {
    if (!shown.has(at)) return;
    if (lines.length > 0 && !shown.has(at - 1)) lines.push(GAP);
    const { gap = '', line } = row.approved ?? { gap: row.work?.gap };
    if (gap && shown.has(at - 1) && !row.replaces) lines.push({ mark: 'same', spans: [], line: line && line - 1 });
    const mark = outgoing.has(row) ? 'removed' : chosen.has(row) ? 'added' : row.approved ? 'same' : 'pending';
    splitSpans(marks.get(row) ?? [{ text: row.text, marked: false }]).forEach((spans, offset) => {
      lines.push({ mark, spans, line: row.approved && row.approved.line + offset });
    });
  });
  return lines;
}

/** A change with its heading and nearby lines, and its changed words marked. A wipe's undecided lines come last. */
export function getContextLines(item: InboxItem): ChangeInContext['lines'] {
  const around = getSurroundingLines(item);
  const lost = (item.wipes ?? [])
    .flatMap((wipe) => wipe.lost.flatMap(({ text }) => text.split('\n')))
    .map((text): ContextLine => ({ mark: 'removed', spans: [{ text, marked: false }] }));
  return [...around, ...(around.length > 0 && lost.length > 0 ? [GAP] : []), ...lost];
}
