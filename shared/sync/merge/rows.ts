import { assertDefined } from '../../base/errors.ts';
import type { FileText } from '../../base/paths/files.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import type { LineChangeKind } from './rejected-edits.ts';

/** One line of a merge: an approved line, or one that the agent added. A move has one row at each end. */
export interface MergeRow {
  readonly text: string;
  /** The line in each of the three texts. */
  base?: TextUnit;
  work?: TextUnit;
  readonly approved?: TextUnit;
  change?: LineChangeKind;
  /** The steward also changed this line, or removed its parent item. The agent's version is kept off the disk. */
  held?: boolean;
  /** For an addition, the row of the line that it rewords. If it is held, the row of the steward's version. */
  replaces?: MergeRow;
  /** For a rewording: it is not in the old line's position. */
  isElsewhere?: boolean;
}

export interface TextMerge extends ThreeWay<ParsedDoc> {
  readonly rows: readonly MergeRow[];
  /** For each unit index, an id that is the same for all wordings of one line. */
  readonly lineIds: Readonly<Record<'work' | 'approved', readonly number[]>>;
}

/** Whether the row is in the workspace after the merge. */
export const isLive = (row: MergeRow): boolean => (row.approved ? !row.change : !row.held);

/** The row's line in the approved text, or else in the workspace. */
export const getRowUnit = (row: MergeRow): TextUnit => assertDefined(row.approved ?? row.work);

/** For a changed row: the line that the agent removed from the base, or added to the workspace. */
export const getChangedUnit = (row: MergeRow): TextUnit => assertDefined(row.approved ? row.base : row.work);

/** `base` is the text that both sides started from, `work` is the agent's version, and `approved` is the steward's. */
export type ThreeWay<T> = Readonly<Record<'base' | 'work' | 'approved', T>>;

/** One file's path and text in each of the three sets of files. */
export interface FileTrack {
  readonly paths: ThreeWay<string>;
  readonly texts: ThreeWay<FileText>;
  /** If the steward moved text between files: the real files from which `base` and `work` were assembled. */
  readonly origins?: readonly FileTrack[];
}

/** Finds a file by any of its paths. */
export const indexByPath = <Track extends FileTrack>(tracks: readonly Track[]): Map<string, Track> =>
  new Map(tracks.flatMap((track) => Object.values(track.paths).map((path) => [path, track])));
