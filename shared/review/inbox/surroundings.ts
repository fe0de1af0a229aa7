// A line takes part of its sense from where it stands: under "Allowed" or "Forbidden", or inside a comment.
import { memoizeWeak } from '../../base/memoize.ts';
import { isLeadIn } from '../../base/text/markdown.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import type { MergeRow, TextMerge } from '../../sync/merge/rows.ts';

/** A line such as "Never:" or "**Allowed**", which works like a heading. */
const isLabel = (text: string): boolean => /(?:[:：]|\*\*|__)$/.test(text.trimEnd().slice(-2));

/** For each unit: the line that opens the comment or the tag around it, or else the text that introduces it. */
export const getLeadIns = memoizeWeak(({ units }: ParsedDoc): (TextUnit | undefined)[] => {
  let [comment, label, paragraph]: (TextUnit | undefined)[] = [];
  return units.map((unit) => {
    const { kind, text, owner } = unit;
    if (unit.level) label = paragraph = undefined;
    const startsGroup = kind !== 'row' && owner?.kind !== 'item' && (isLabel(text) || text.startsWith('<'));
    const isProse = kind === 'text' && owner?.kind !== 'item';
    const leadIn = comment ?? (isProse ? (startsGroup ? undefined : label) : (paragraph ?? label));
    const [opens, closes] = [text.lastIndexOf('<!--'), text.lastIndexOf('-->')];
    if (opens !== closes) comment = opens > closes ? unit : undefined;
    else if (isProse) [label, paragraph] = [startsGroup ? unit : label, unit];
    else if (startsGroup && isLeadIn(text) && units[unit.index + 1]?.owner !== unit)
      [label, paragraph] = [unit, undefined];
    return leadIn;
  });
});

type Side = keyof TextMerge['lineIds'];

/** The ids of the lines that a unit depends on: its owner, then its lead-in. */
const getGoverningIds = (merge: TextMerge, side: Side, unit: TextUnit): (number | undefined)[] =>
  [unit.owner, getLeadIns(merge[side])[unit.index]].map((each) => each && merge.lineIds[side][each.index]);

/** The ids of the headings, items and lead-ins that gained or lost a line which itself did not change. */
const getRegroupingIds = memoizeWeak((merge: TextMerge) => {
  const ids = new Set<number | undefined>();
  for (const { approved, work, change } of merge.rows) {
    if (change || !approved || !work) continue;
    const [old, next] = [getGoverningIds(merge, 'approved', approved), getGoverningIds(merge, 'work', work)];
    for (const [at, id] of old.entries()) if (id !== next[at]) ids.add(id).add(next[at]);
  }
  ids.delete(undefined);
  return ids;
});

/** Whether a changed row puts its own line, or any other, under something else. */
export function changesSurroundings(merge: TextMerge, row: MergeRow): boolean {
  const { approved, work, replaces, change, isElsewhere } = row;
  const id = approved ? merge.lineIds.approved[approved.index] : merge.lineIds.work[work?.index ?? -1];
  if (getRegroupingIds(merge).has(id)) return true;
  if (approved || !work || !replaces?.approved) return false;
  const [oldOwner, oldLeadIn] = getGoverningIds(merge, 'approved', replaces.approved);
  const [owner, leadIn] = getGoverningIds(merge, 'work', work);
  return owner !== oldOwner || ((change === 'move' || isElsewhere === true) && leadIn !== oldLeadIn);
}
