import { sure } from '../../base/errors.ts';
import type { Doc, Unit } from '../../base/text/units.ts';
import type { LineKind } from './verdicts.ts';

/** One line of a merge: an approved line, or one of the agent's at its place. A move has a row at each end. */
export interface Row {
  readonly text: string;
  /** The line as each of the three texts has it. */
  base?: Unit;
  work?: Unit;
  readonly approved?: Unit;
  change?: LineKind;
  /** The steward changed this line too, or took out the item that it belongs to. The agent's wording is kept off the disk. */
  held?: boolean;
  /** For an addition, the row of the line that it rewords; if it is held, that of the steward's wording. */
  replaces?: Row;
  /** For a rewording: it does not stand where the old line did. */
  isElsewhere?: boolean;
}

export interface Merge {
  readonly base: Doc;
  readonly work: Doc;
  readonly approved: Doc;
  readonly rows: readonly Row[];
  /** By each unit's index, a number that all wordings of one line share. */
  readonly lineIds: Readonly<Record<'work' | 'approved', readonly number[]>>;
}

/** Whether the row stands in the workspace. */
export const isLive = (row: Row): boolean => (row.approved ? !row.change : !row.held);

/** The row's line in the approved text, or else in the workspace. */
export const unitOf = (row: Row): Unit => sure(row.approved ?? row.work);

/** For a changed row: the line that the agent took out of the base, or put into the workspace. */
export const getChangedUnit = (row: Row): Unit => sure(row.approved ? row.base : row.work);
