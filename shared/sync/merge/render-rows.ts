// Turns a merge's rows back into text. Line endings and blank lines are not reviewed, so they are merged here.
import { assertDefined } from '../../base/errors.ts';
import type { TextRange } from '../../base/text/lines.ts';
import { LIST_MARKER } from '../../base/text/markdown.ts';
import { moveUnderOwners } from './owners.ts';
import { getRowUnit, isLive, type MergeRow, type TextMerge } from './rows.ts';

type Side = 'base' | 'work' | 'approved';
/** Whose endings and blank lines are used if both texts have a line. Even with `work`, the steward's changes win. */
export type LayoutSource = 'work' | 'approved';

function chooseLayout<T>(layout: LayoutSource, getValue: (side: Side) => T | undefined): T | undefined {
  const approved = getValue('approved');
  return approved !== undefined && (layout === 'approved' || approved !== getValue('base'))
    ? approved
    : (getValue('work') ?? approved);
}

/** The blank lines between two rows in one text, if they are adjacent there. Undefined is the file's start or end. */
function findExistingGap(merge: TextMerge, side: Side, above?: MergeRow, below?: MergeRow): string | undefined {
  const { units, tail } = merge[side];
  const from = above ? above[side]?.index : -1;
  const to = below ? below[side]?.index : units.length;
  return from === undefined || to !== from + 1 ? undefined : (units[to]?.gap ?? tail);
}

/** For rows that were not adjacent in any text. A list stays tight, and other lines keep their blank lines. */
function chooseNewGap(merge: TextMerge, above: MergeRow | undefined, below: MergeRow | undefined): string {
  if (!above || !below) return '';
  const after = merge[above.approved ? 'approved' : 'work'].units[getRowUnit(above).index + 1]?.gap;
  const { gap, level, index } = getRowUnit(below);
  // Without a blank line above, an underlined heading, a table or `---` under a paragraph would parse differently.
  const needsBlankLine =
    getRowUnit(below).kind === 'table' ||
    /^ {0,3}(?:-+|=+)\s*$/m.test(level ? below.text : '') ||
    (getRowUnit(above).kind === 'text' && /^ {0,3}(?:-+|=+)\s*$/.test(below.text));
  if (needsBlankLine) return gap || getRowUnit(above).ending || '\n';
  if (after === undefined) return index === 0 && level ? getRowUnit(above).ending || '\n' : gap;
  const [tight = '', wide = ''] = [gap, after].toSorted((a, b) => a.length - b.length);
  if (getRowUnit(below).kind === 'row' && getRowUnit(below).owner?.kind === 'table') return tight;
  if (LIST_MARKER.test(below.text)) return LIST_MARKER.test(above.text) ? tight : wide;
  return level || getRowUnit(above).level || index === 0 ? wide : gap;
}

/** A CR followed by a blank line that is one LF would be read as a single CRLF. */
const joinEndingAndGap = (ending: string, gap: string): string =>
  ending + (ending === '\r' && gap.startsWith('\n') ? gap.replaceAll('\n', '\r') : gap);

interface RenderedRows {
  readonly text: string;
  /** Each row's range in the text, without its ending. */
  readonly places: ReadonlyMap<MergeRow, TextRange>;
}

function renderRows(merge: TextMerge, chosen: readonly MergeRow[], layout: LayoutSource): RenderedRows {
  const rows = moveUnderOwners(merge, chosen);
  const gapBetween = (above: MergeRow | undefined, below: MergeRow | undefined): string =>
    chooseLayout(layout, (side) => findExistingGap(merge, side, above, below)) ?? chooseNewGap(merge, above, below);
  const isEmpty = (side: Side): boolean => merge[side].units.length === 0 && !merge[side].bom;

  const places = new Map<MergeRow, TextRange>();
  let text = chooseLayout(layout, (side) => (isEmpty(side) ? undefined : merge[side].bom)) ?? '';
  let ending = merge[layout].units[0]?.ending || merge.work.units[0]?.ending || '\n';
  rows.forEach((row, at) => {
    text += at > 0 ? joinEndingAndGap(ending, gapBetween(rows[at - 1], row)) : gapBetween(undefined, row);
    const raw = assertDefined(chooseLayout(layout, (side) => row[side]?.raw));
    places.set(row, { from: text.length, to: text.length + raw.length });
    text += raw;
    ending = chooseLayout(layout, (side) => row[side]?.ending || undefined) ?? ending;
  });

  const last = rows.at(-1);
  const tail = gapBetween(last, undefined);
  const lacksFinalEnding = chooseLayout(layout, (side) =>
    last?.[side]?.index === merge[side].units.length - 1 ? !last[side].ending : undefined,
  );
  return { text: text + (!last || (lacksFinalEnding && !tail) ? tail : joinEndingAndGap(ending, tail)), places };
}

/** The workspace's text after the merge. */
export const renderLiveText = (merge: TextMerge): string => renderRows(merge, merge.rows.filter(isLive), 'work').text;

/** The approved text with only the chosen changes applied. A held line replaces the line that it conflicts with. */
export function renderAccepted(
  merge: TextMerge,
  chosen: ReadonlySet<MergeRow>,
  layout: LayoutSource = 'approved',
): RenderedRows {
  const replaced = new Set([...chosen].flatMap((row) => (row.held ? [row.replaces] : [])));
  const rows = merge.rows.filter((row) => (row.approved ? !chosen.has(row) && !replaced.has(row) : chosen.has(row)));
  return renderRows(merge, rows, layout);
}

/** The merged text with both versions of every conflicting line. For merges in which nobody can be asked. */
export function renderKeepingBoth(merge: TextMerge): string {
  const rows = merge.rows.filter((row) => isLive(row) || row.held);
  return renderRows(merge, rows, 'work').text;
}
