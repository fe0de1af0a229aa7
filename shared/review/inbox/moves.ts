// Finds text that the agent took out of one file and put into another. Only undecided changes are matched, so a copy
// that was already in a log does not turn a removal into a move.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { getHeadingTitle } from '../../base/text/markdown.ts';
import { getParentHeadings, getUnitTexts, type TextUnit } from '../../base/text/units.ts';
import { getRowUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';
import type { ChangeGroups } from '../../sync/steward/change-groups.ts';

type Rows = readonly MergeRow[];

export interface ChangedFile {
  readonly path: string;
  readonly merge: TextMerge;
  readonly groups: ChangeGroups;
  /** The agent's copy. Unlike `merge`, it does not have the lines that a rejection will bring back. */
  readonly text: string;
  /** A deleted file has moved only if all of its text is in one other file. */
  readonly isDeleted: boolean;
}

/** The rows at one end of a move, without the headings that only come or go with them. */
export interface MoveEnd<File> {
  readonly file: File;
  readonly groups: readonly Rows[];
}

export interface FileMove<File> {
  readonly from: MoveEnd<File>;
  readonly to: MoveEnd<File>;
}

/** What is matched: a whole change, or one row of a table, since rows often move under another header. */
interface Piece {
  readonly group: Rows;
  readonly text: string;
  readonly unit: TextUnit;
  /** How many pieces its change has. */
  readonly count: number;
}
type Match = readonly [from: Piece, to: Piece];

/** With fewer letters, such as in "None" or "Status: done", two files may have the text by chance. */
const MIN_DISTINCTIVE_LETTERS = 16;

function listPieces({ groups }: ChangedFile, kind: 'add' | 'remove'): Piece[] {
  return groups.all.flatMap((group): Piece[] => {
    if (!group.every((row) => row.change === kind && !row.held && !row.replaces)) return [];
    const unit = getRowUnit(assertDefined(group[0]));
    const rows = unit.kind === 'table' ? group.slice(1) : [];
    return rows.length > 0
      ? rows.map((row) => ({ group, text: row.text, unit: getRowUnit(row), count: rows.length }))
      : [{ group, text: group.map(({ text }) => text).join('\n'), unit, count: 1 }];
  });
}

/** The outermost heading below the file's title. */
function getSection(unit: TextUnit): TextUnit | undefined {
  const headings = [...(unit.level ? [unit] : []), ...getParentHeadings(unit)];
  return headings.findLast(({ level }) => level > 1) ?? headings[0];
}

/** Whether the section's heading is above the text in the other file too. */
function keepsHeading(matches: readonly Match[]): boolean {
  const [from, to] = assertDefined(matches[0]);
  const section = getSection(from.unit);
  const isSame = ({ text }: TextUnit): boolean => getHeadingTitle(text) === getHeadingTitle(section?.text ?? '');
  return section !== undefined && getParentHeadings(to.unit).some(isSame);
}

function isDistinctive(matches: readonly Match[]): boolean {
  let letters = 0;
  for (const [{ text }] of matches)
    for (const [letter] of text.matchAll(/\p{L}/gu)) {
      // One Chinese, Japanese or Korean character says about as much as three letters.
      letters += letter >= '\u3040' ? 3 : 1;
      if (letters >= MIN_DISTINCTIVE_LETTERS) return true;
    }
  return letters > 0 && keepsHeading(matches);
}

/** A table is one change, so it is part of a move only with all of its rows. */
function dropPartialTables(matches: readonly Match[]): readonly Match[] {
  const found = groupBy(matches.flat(), ({ group }) => group);
  const whole = matches.filter((match) => match.every(({ group, count }) => found.get(group)?.length === count));
  return whole.length === matches.length ? whole : dropPartialTables(whole);
}

/** The additions of all files that no move has taken yet. */
class Arrivals<File extends ChangedFile> {
  /** By text and file, then by heading. Each list is reversed, so that the first copy is popped first. */
  readonly #pieces = new Map<string, Map<File, Map<string, Piece[]>>>();

  constructor(files: readonly File[], wanted: ReadonlySet<string>) {
    for (const file of files) {
      const pieces = listPieces(file, 'add').filter(({ text }) => wanted.has(text));
      for (const [text, copies] of groupBy(pieces.toReversed(), (piece) => piece.text)) {
        const byFile = this.#pieces.get(text) ?? new Map<File, Map<string, Piece[]>>();
        this.#pieces.set(
          text,
          byFile.set(
            file,
            groupBy(copies, ({ unit }) => unit.under),
          ),
        );
      }
    }
  }

  /** The files that have some of the pieces, those with the most text first. */
  rankFiles(pieces: readonly Piece[]): File[] {
    const sizes = new Map<File, number>();
    for (const { text } of pieces)
      for (const file of this.#pieces.get(text)?.keys() ?? []) sizes.set(file, (sizes.get(file) ?? 0) + text.length);
    return [...sizes].toSorted(([a, x], [b, y]) => y - x || (a.path < b.path ? -1 : 1)).map(([file]) => file);
  }

  /** Matches pieces with their copies in `file`, and takes those matches that `select` returns. */
  take(
    file: File,
    pieces: readonly Piece[],
    select: (matches: readonly Match[]) => readonly Match[],
  ): readonly Match[] {
    const origins = new Map<Match, Piece[]>();
    for (const piece of pieces) {
      const byHeading = this.#pieces.get(piece.text)?.get(file);
      const same = byHeading?.get(piece.unit.under);
      const copies = same?.length ? same : [...(byHeading?.values() ?? [])].find((each) => each.length > 0);
      if (copies) origins.set([piece, assertDefined(copies.pop())], copies);
    }
    const selected = select([...origins.keys()]);
    for (const match of selected) origins.delete(match);
    for (const [[, copy], copies] of [...origins].toReversed()) copies.push(copy);
    return selected;
  }
}

/** For each section, how many sections above it and how many up to it keep any of their lines. */
function countKeptSections({ merge, text }: ChangedFile): Map<TextUnit | undefined, { above: number; upTo: number }> {
  const [approved, kept] = [merge.rows.filter((row) => row.approved), new Set(getUnitTexts(text))];
  let count = 0;
  return new Map(
    [...groupBy(approved, (row) => getSection(getRowUnit(row)))].map(([section, own]) => {
      const above = count;
      if (own.some((row) => !row.change && kept.has(row.text))) count++;
      return [section, { above, upTo: count }];
    }),
  );
}

interface Run<File> {
  readonly to: File;
  readonly sections: (readonly Match[])[];
}

/**
 * All that moved from one section to one file is one run, and so are neighbouring sections that moved with their
 * headings. Sections are used instead of runs of lines, which would join or split when a line between them is decided.
 */
function findRuns<File extends ChangedFile>(
  from: File,
  pieces: readonly Piece[],
  arrivals: Arrivals<File>,
): Run<File>[] {
  const runs: Run<File>[] = [];
  const open = new Map<File, { run: Run<File>; keptSections: number }>();
  const kept = countKeptSections(from);
  for (const [section, own] of groupBy(pieces, ({ unit }) => (from.isDeleted ? undefined : getSection(unit)))) {
    let waiting = own;
    for (const to of arrivals.rankFiles(own).filter(({ path }) => path !== from.path)) {
      const matches = arrivals.take(to, waiting, (found) => {
        const whole = dropPartialTables(found);
        const isMove = whole.length >= (from.isDeleted ? own.length : 1) && isDistinctive(whole);
        return isMove ? whole : [];
      });
      if (matches.length === 0) continue;
      const moved = new Set(matches.map(([piece]) => piece));
      waiting = waiting.filter((piece) => !moved.has(piece));

      const { above = 0, upTo = 0 } = kept.get(section) ?? {};
      const last = open.get(to);
      const run = last?.keptSections === above && keepsHeading(matches) ? last.run : { to, sections: [] };
      if (run.sections.push(matches) === 1) runs.push(run);
      if (keepsHeading(matches)) open.set(to, { run, keptSections: upTo });
    }
  }
  return runs;
}

export function findFileMoves<File extends ChangedFile>(files: readonly File[]): FileMove<File>[] {
  if (files.length < 2) return [];
  const removals = files.map((file) => ({ file, pieces: listPieces(file, 'remove') }));
  const wanted = new Set(removals.flatMap(({ pieces }) => pieces.map(({ text }) => text)));
  if (wanted.size === 0) return [];
  const arrivals = new Arrivals(files, wanted);
  const toEnd = (file: File, pieces: readonly Piece[]): MoveEnd<File> => ({
    file,
    groups: [...new Set(pieces.toSorted((a, b) => a.unit.index - b.unit.index).map(({ group }) => group))],
  });
  return removals.flatMap(({ file, pieces }) =>
    (pieces.length > 0 ? findRuns(file, pieces, arrivals) : []).map(({ to, sections }) => ({
      from: toEnd(
        file,
        sections.flat().map(([piece]) => piece),
      ),
      to: toEnd(
        to,
        sections.flat().map(([, piece]) => piece),
      ),
    })),
  );
}
