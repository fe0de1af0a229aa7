// Lays out a card as rows: its entries, the lines around them, the folds between them, and the cut.
import { diffArrays } from 'diff';
import { assertDefined } from '../../../shared/base/errors.ts';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { markFencedLines } from '../../../shared/base/text/markdown.ts';
import { joinSpans } from '../../../shared/base/text/words.ts';
import type { CardLine, CardPart } from '../../../shared/review/inbox/card-diff.ts';
import { foldLines } from '../../../shared/review/inbox/fold.ts';
import { summarizeChange, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';

export interface RowLine extends CardLine {
  readonly text: string;
  readonly isFenced: boolean;
  /** The line that this one rewords. The two are drawn together. */
  readonly old?: RowLine | undefined;
}

export interface CardRow {
  /** Stays the same when folds open, but not if the row gets other lines, which may not have been read. */
  readonly key: string;
  /** Rows that are close in the file share a sheet, and are put in the page together. */
  readonly sheet: string;
  /** `context` is shortened to fit, and `opened` is not. A `title` and the ends of the cut have no lines. */
  readonly kind: 'entry' | 'context' | 'opened' | 'fold' | 'title' | 'cut-start' | 'cut-end';
  readonly lines: readonly RowLine[];
  /** For an entry, or a fold inside one: the id of its change. A long entry has several rows. */
  readonly change?: string | undefined;
  readonly title?: string;
  /** Whether the row above, or below, belongs to the same change. */
  readonly joinsAbove?: boolean;
  readonly joinsBelow?: boolean;
}

export interface CardLayout {
  readonly path: string;
  readonly changes: readonly AnnotatedChange[];
  /** The ids of the changes that are folded away. */
  readonly hidden: ReadonlySet<string>;
  /** Takes the key of a fold. */
  readonly isOpen: (key: string) => boolean;
}

const CONTEXT_LINES = 2;
const SHEET_LINES = 40;
const MAX_LINE_EDITS = 500;
/** How much of each removed passage a wipe shows at first. */
const WIPE_LINES_SHOWN = 8;

/** Splits `items` wherever the result of `getKind` changes. */
function splitRuns<Item>(items: readonly Item[], getKind: (item: Item, at: number) => unknown): [number, Item[]][] {
  const runs: [from: number, items: Item[]][] = [];
  let kind: unknown;
  items.forEach((item, at) => {
    const next = getKind(item, at);
    if (at === 0 || next !== kind) runs.push([at, []]);
    assertDefined(runs.at(-1))[1].push(item);
    kind = next;
  });
  return runs;
}

/** The agent's new lines follow all that it removed at that place. This moves each old wording down to its new one. */
function joinRewordings(lines: readonly RowLine[]): RowLine[] {
  return splitRuns(lines, ({ change }) => change === undefined).flatMap(([from, run]) => {
    const getOld = ({ rewords = -1, change }: RowLine): RowLine | undefined =>
      run[rewords - from]?.change === change ? run[rewords - from] : undefined;
    const moved = new Set(run.map(getOld));
    return run.flatMap((line) => (moved.has(line) ? [] : { ...line, old: getOld(line) }));
  });
}

/** Compares the two versions of a passage line by line. A line that is in both versions of a fenced block is shown once. */
function pairLines(run: readonly RowLine[]): readonly RowLine[] {
  const [removed, added] = [run.filter(({ mark }) => mark === 'removed'), run.filter(({ mark }) => mark === 'added')];
  const comparator = (a: RowLine, b: RowLine): boolean => a.isFenced && b.isFenced && !b.old && a.text === b.text;
  const parts =
    removed.length * added.length > 0 && diffArrays(removed, added, { comparator, maxEditLength: MAX_LINE_EDITS });
  if (!parts) return run;
  return splitRuns(parts, (part) => part.added || part.removed).flatMap(([, hunk]): RowLine[] => {
    const old = hunk.flatMap((part) => (part.removed ? part.value : []));
    const next = hunk.flatMap((part) => (part.added ? part.value : []));
    if (old.length + next.length === 0)
      return hunk.flatMap(({ value }) => value).map((line) => ({ ...line, mark: 'same', change: undefined }));
    const isLineByLine = old.length === next.length && next.every((line) => !line.old);
    return isLineByLine ? next.map((line, at) => ({ ...line, old: old[at] })) : [...old, ...next];
  });
}

function layOutPart(
  name: string,
  { path, lines: part }: Omit<CardPart, 'held'>,
  layout: CardLayout,
  drawsCut: boolean,
): CardRow[] {
  const texts = part.map(({ spans }) => joinSpans(spans));
  const fenced = isMarkdown(path) ? markFencedLines(texts) : texts.map(() => true);
  const lines = joinRewordings(
    part.map((line, at) => ({ ...line, text: texts[at] ?? '', isFenced: fenced[at] ?? false })),
  );
  const changes = new Map(layout.changes.map((change) => [change.id, change]));

  const createRow = (kind: CardRow['kind'], at: number, own: readonly RowLine[] = [], change?: string): CardRow => ({
    key: `${name} ${at} ${own.length} ${kind} ${change ?? ''}`,
    sheet: `${name} ${Math.floor(at / SHEET_LINES)}`,
    kind,
    lines: own,
    change,
  });
  const createRows = (kind: CardRow['kind'], from: number, own: readonly RowLine[], change?: string): CardRow[] =>
    splitRuns(own, (_, at) => Math.floor(at / SHEET_LINES)).map(([at, each]) =>
      createRow(kind, from + at, each, change),
    );
  const createFold = (from: number, own: readonly RowLine[], change?: string): CardRow[] => {
    const fold = createRow('fold', from, own, change);
    if (!layout.isOpen(fold.key)) return [fold];
    if (change !== undefined) return createRows('entry', from, own, change);
    return splitRuns(own, (line) => line.change).flatMap(([at, run]) => layOutRun(from + at, run, 'opened'));
  };

  /** The unchanged lines of a fenced block are context like any other. */
  function layOutEntry(from: number, paired: readonly RowLine[], change: string): CardRow[] {
    if (paired.every((line) => line.change === undefined)) return createRows('entry', from, paired, change);
    const isNear = (at: number): boolean =>
      paired.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some((line) => line.change !== undefined);
    return splitRuns(paired, (line, at) => line.change ?? isNear(at)).flatMap(([at, own]) => {
      if (own[0]?.change !== undefined) return createRows('entry', from + at, own, change);
      return isNear(at) || own.length === 1 ? createRows('context', from + at, own) : createFold(from + at, own);
    });
  }

  function layOutRun(from: number, run: readonly RowLine[], unchanged: CardRow['kind']): CardRow[] {
    const change = changes.get(run[0]?.change ?? '');
    if (!change) return createRows(unchanged, from, run);
    if (change.kind === 'move') return createRows('entry', from, run, change.id);
    if (!change.flags.includes('wipe')) return layOutEntry(from, pairLines(run), change.id);
    // What the agent wrote instead must not be lost among hundreds of removed lines.
    return splitRuns(run, ({ mark }) => mark).flatMap(([at, own]) => {
      const count = own[0]?.mark === 'removed' && own.length > 2 * WIPE_LINES_SHOWN ? WIPE_LINES_SHOWN : own.length;
      const rest = count < own.length ? createFold(from + at + count, own.slice(count), change.id) : [];
      return [...createRows('entry', from + at, own.slice(0, count), change.id), ...rest];
    });
  }

  const isWanted = ({ change }: CardLine): boolean => change !== undefined && !layout.hidden.has(change);
  const isShown = foldLines(lines, isWanted, CONTEXT_LINES).flatMap(({ from, to, isShown: shown }) =>
    // A fold takes as much room as one line.
    lines.slice(from, to).map(({ change }) => shown || (to - from === 1 && change === undefined)),
  );
  const [firstCut, lastCut] = [lines.findIndex(({ isCut }) => isCut), lines.findLastIndex(({ isCut }) => isCut)];
  const hasCut = drawsCut && firstCut >= 0;
  const getSide = (at: number): number => (hasCut ? Number(at >= firstCut) + Number(at > lastCut) : 0);

  return splitRuns(lines, ({ change }, at) => `${getSide(at)} ${isShown[at] ? change : 'fold'}`).flatMap(
    ([from, run]) => [
      ...(hasCut && from === firstCut ? [createRow('cut-start', from)] : []),
      ...(hasCut && from === lastCut + 1 ? [createRow('cut-end', from)] : []),
      ...(isShown[from] ? layOutRun(from, run, 'context') : createFold(from, run)),
    ],
  );
}

/** A change's own lines, for a rename, and for any change while the file's text is not loaded. */
function listOwnLines(change: AnnotatedChange): CardLine[] {
  const toLines = (mark: CardLine['mark'], texts: readonly string[]): CardLine[] =>
    texts.map((text) => ({ mark, spans: [{ text, marked: false }], change: change.id }));
  const lines = [...toLines('removed', change.removed), ...toLines('added', change.added)];
  return lines.length > 0 ? lines : toLines('same', [summarizeChange(change)]);
}

/** Each change that is not hidden gets at least one row, whatever `parts` has. */
export function layOutCard(parts: readonly CardPart[], layout: CardLayout): CardRow[] {
  const placed = new Set(parts.flatMap(({ lines }) => lines.map(({ change }) => change)));
  const unplaced = layout.changes.filter(({ id }) => !placed.has(id) && !layout.hidden.has(id));
  const main = parts.findLast(({ path }) => path === layout.path);
  const all: CardRow[] = [
    ...layOutPart('own', { path: layout.path, lines: unplaced.flatMap(listOwnLines) }, layout, false),
    ...parts.flatMap((part, index) => {
      const rows = layOutPart(String(index), part, layout, part === main);
      if (part !== main && !rows.some(({ kind }) => kind === 'entry')) return [];
      if (index === 0 && part.path === layout.path) return rows;
      const title = part.held ? `${part.path}, with a held change` : part.path;
      return [{ key: `${index} title`, sheet: `${index} 0`, kind: 'title' as const, lines: [], title }, ...rows];
    }),
  ];
  return all.map((row, at) => {
    const joins = (other: CardRow | undefined): boolean => other?.kind === 'entry' && other.change === row.change;
    return { ...row, joinsAbove: joins(all[at - 1]), joinsBelow: joins(all[at + 1]) };
  });
}

/** By a change's id, the rows of other changes that have a new heading above it. Accepting it takes those headings too. */
export function mapHeadingRows(rows: readonly CardRow[]): Map<string | undefined, CardRow[]> {
  const headingRows = new Map<string | undefined, CardRow[]>();
  let headings: { level: number; isNew: boolean; row: CardRow }[] = [];
  for (const row of rows) {
    if (row.kind === 'title') headings = [];
    for (const { level, mark, change } of row.lines.filter((line) => line.mark !== 'removed')) {
      if (level) headings = headings.filter((heading) => heading.level < level);
      if (row.kind === 'entry') {
        const above = headings.flatMap((each) => (each.isNew && each.row.change !== change ? each.row : []));
        headingRows.set(change, [...new Set([...(headingRows.get(change) ?? []), ...above])]);
      }
      if (level) headings.push({ level, isNew: mark === 'added' && row.kind === 'entry', row });
    }
  }
  return headingRows;
}
