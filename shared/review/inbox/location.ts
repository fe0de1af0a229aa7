// Where a change is, in the workspace's wording. Deciding on a heading or item then keeps the ids of those below.
import { assertDefined } from '../../base/errors.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { getOwners, type TextUnit } from '../../base/text/units.ts';
import { getChangedUnit, type MergeRow, type TextMerge } from '../../sync/merge/rows.ts';

export interface ChangeLocation {
  readonly heading: string;
  readonly owners: readonly string[];
}

export const WHOLE_FILE: ChangeLocation = { heading: '', owners: [] };

const getRewordings = memoizeWeak(
  ({ rows }: TextMerge) =>
    new Map(rows.flatMap((row) => (row.change === 'add' && row.replaces ? [[row.replaces.base, row.text]] : []))),
);

const getWording = (merge: TextMerge, owner: TextUnit): string => getRewordings(merge).get(owner) ?? owner.text;

export function locateChange(merge: TextMerge, rows: readonly MergeRow[]): ChangeLocation {
  const unit = assertDefined(rows.find((row) => !row.approved)?.work ?? rows[0]?.base);
  const heading = unit.parent && !unit.level ? getWording(merge, unit.parent) : '';
  return { heading, owners: getOwners(unit).map((owner) => getWording(merge, owner)) };
}

/** For a change that may span many sections. */
export function listAllOwners(merge: TextMerge, rows: readonly MergeRow[]): string[] {
  const owners = new Set(rows.flatMap((row) => getOwners(getChangedUnit(row))));
  return [...owners].map((owner) => getWording(merge, owner));
}
