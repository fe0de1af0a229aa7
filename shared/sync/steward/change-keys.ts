// A change's id covers its whole text, which two computers may see at different times. Keys identify single lines.
import { assertDefined } from '../../base/errors.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getUnitsByText } from '../../base/text/match.ts';
import { needsOwner } from '../../base/text/units.ts';
import { rebase } from '../merge/rebase.ts';
import type { MergeRow, TextMerge } from '../merge/rows.ts';
import { ChangeGroups } from './change-groups.ts';

const hashKey = (...parts: unknown[]): string => shortHash(...parts).slice(0, 10);

/** The key of a deletion or a rename. `path` is the file's old path. */
export const getFileChangeKey = (kind: 'delete' | 'rename', path: string): string => hashKey(kind, path);

/** The other computer may know a deleted file by another name. */
export const getDeletedTextKey = (lines: readonly string[]): string => hashKey('delete', lines);

export function getChangeKeys(merge: TextMerge, rows: readonly MergeRow[]): string[] {
  const getLines = (isOld: boolean): Set<string> =>
    new Set(rows.flatMap((row) => (Boolean(row.approved) === isOld ? row.text.split('\n') : [])));
  const [old, next] = [getLines(true), getLines(false)];
  const keys = rows.flatMap(({ approved, work, change, text }) => {
    const unit = assertDefined(approved ?? work);
    const repeats = getUnitsByText(approved ? merge.approved : merge.work).get(text)?.length !== 1;
    if (unit.kind !== 'fence') return hashKey(change, text, needsOwner(unit) || repeats ? unit.owner?.text : '');
    const own = text.split('\n').slice(1, -1);
    const differing = own.filter((line) => change === 'move' || !(approved ? next : old).has(line));
    return (differing.length > 0 || approved ? differing : [text]).map((line) => hashKey(change, line));
  });
  return [...new Set(keys)];
}

/** The changes from one text to another, each with its keys. */
export interface KeyedChanges {
  readonly merge: TextMerge;
  readonly groups: ChangeGroups;
  readonly changes: readonly { readonly rows: readonly MergeRow[]; readonly keys: readonly string[] }[];
}

export function findKeyedChanges(path: string, before = '', after = ''): KeyedChanges {
  const merge = rebase(before, after, before);
  const groups = new ChangeGroups(merge, path);
  return { merge, groups, changes: groups.all.map((rows) => ({ rows, keys: getChangeKeys(merge, rows) })) };
}
