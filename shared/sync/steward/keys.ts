// A change's id covers its whole text, which two computers may see at different times. Keys identify single lines.
import { sure } from '../../base/errors.ts';
import { shortHash } from '../../base/text/hash.ts';
import { copiesIn } from '../../base/text/match.ts';
import { needsOwner } from '../../base/text/units.ts';
import { rebase } from '../merge/rebase.ts';
import type { Merge, Row } from '../merge/rows.ts';
import { Groups } from './groups.ts';

const keyOf = (...parts: unknown[]): string => shortHash(...parts).slice(0, 10);

/** The key of a deletion or a rename. `path` is the file's old path. */
export const keyOfFile = (kind: 'delete' | 'rename', path: string): string => keyOf(kind, path);

/** The other computer may know a deleted file by another name. */
export const keyOfDeletedText = (lines: readonly string[]): string => keyOf('delete', lines);

export function keysOf(merge: Merge, rows: readonly Row[]): string[] {
  const linesOf = (isOld: boolean): Set<string> =>
    new Set(rows.flatMap((row) => (Boolean(row.approved) === isOld ? row.text.split('\n') : [])));
  const [old, next] = [linesOf(true), linesOf(false)];
  const keys = rows.flatMap(({ approved, work, change, text }) => {
    const unit = sure(approved ?? work);
    const repeats = copiesIn(approved ? merge.approved : merge.work).get(text)?.length !== 1;
    if (unit.kind !== 'fence') return keyOf(change, text, needsOwner(unit) || repeats ? unit.owner?.text : '');
    const own = text.split('\n').slice(1, -1);
    const differing = own.filter((line) => change === 'move' || !(approved ? next : old).has(line));
    return (differing.length > 0 || approved ? differing : [text]).map((line) => keyOf(change, line));
  });
  return [...new Set(keys)];
}

/** The changes from one text to another, each with its keys. */
export interface KeyedChanges {
  readonly merge: Merge;
  readonly groups: Groups;
  readonly changes: readonly { readonly rows: readonly Row[]; readonly keys: readonly string[] }[];
}

export function changesBetween(path: string, before = '', after = ''): KeyedChanges {
  const merge = rebase(before, after, before);
  const groups = new Groups(merge, path);
  return { merge, groups, changes: groups.all.map((rows) => ({ rows, keys: keysOf(merge, rows) })) };
}
