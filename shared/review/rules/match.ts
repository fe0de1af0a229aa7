// Finds the lines and the changes that a standing rule covers.
import { groupBy } from '../../base/collections.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { isLeadIn } from '../../base/text/markdown.ts';
import { getOwners, getParentHeadings, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { joinWrappedLines } from '../../documents/flags/wrapped-lines.ts';
import { findPinMentions } from '../../preview/pins/locate.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { getHeadingKey, type StandingRule } from '../../sync/fleet/standing-rule.ts';
import { classifyDifference, isCodeBlock } from '../inbox/differences.ts';
import { getIncomingRows, getOutgoingRows, type InboxItem } from '../inbox/inbox.ts';
import { isRoutineUpdate, isSensitiveLine } from './routine-update.ts';

const getSectionHeading = (unit: TextUnit): string => (unit.level ? unit.text : unit.under);
/** The list items or the table header that a line is under. */
const getOwnerTexts = (unit: TextUnit): string[] => getOwners(unit).flatMap(({ level, text }) => (level ? [] : text));

/** A heading is asked about once for each line under it. */
const checkUnit = memoizeWeak(({ text }: TextUnit) => ({ isSensitive: isSensitiveLine(text) }));

/** For each unit's index, the line such as "Door codes:" that introduces its list or table. */
const listLeadIns = memoizeWeak(({ units }: ParsedDoc) => {
  let leadIn: TextUnit | undefined;
  return units.map((unit) => {
    const own = unit.level ? undefined : leadIn;
    if (unit.level || (unit.kind === 'text' && unit.owner?.kind !== 'item'))
      leadIn = !unit.level && isLeadIn(unit.text) ? unit : undefined;
    return own;
  });
});

/** Whether a rule may change this line. Any text above it can say what its numbers are, except a distant title. */
function isOpenToRules(doc: ParsedDoc, unit: TextUnit): boolean {
  const context = [
    joinWrappedLines(doc)[unit.index],
    listLeadIns(doc)[unit.index],
    ...getOwners(unit).filter(({ level }) => !level),
    ...getParentHeadings(unit).filter(({ level }, at) => level > 1 || (at === 0 && !unit.level)),
  ];
  return !isCodeBlock(unit) && !context.some((each) => each && checkUnit(each).isSensitive);
}

export interface RuleSection {
  /** As it is in the file. */
  readonly heading: string;
  /** How many sections of the file have this heading. */
  readonly count: number;
  /** The lines with a number that a rule may update. */
  readonly lines: readonly string[];
}

/** A file's sections, by the key of their heading. A pin counts wherever its text is, because it follows moved text. */
export function listRuleSections(text: string, pins: readonly Pin[]): Map<string, RuleSection> {
  const pinned = new Set(pins.flatMap((pin) => findPinMentions(pin, text).flat()).map(({ from }) => from));
  const doc = parseDoc(text);
  const sections = groupBy(doc.units, (unit) => getHeadingKey(getSectionHeading(unit)));
  sections.delete('');
  return new Map(
    [...sections].map(([key, units]) => {
      const headings = units.filter(({ level }) => level);
      const open = units.filter((unit) => /\d/.test(unit.text) && isOpenToRules(doc, unit) && !pinned.has(unit.offset));
      return [key, { heading: headings[0]?.text ?? '', count: headings.length, lines: open.map((unit) => unit.text) }];
    }),
  );
}

/** Whether each new line replaces one old line under the rule's heading, and stays under the same item or table. */
function staysInPlace({ rows, layer: { merge } }: InboxItem, rule: StandingRule): boolean {
  const isInSection = (doc: ParsedDoc, unit: TextUnit): boolean =>
    getHeadingKey(getSectionHeading(unit)) === getHeadingKey(rule.heading) && isOpenToRules(doc, unit);
  const incoming = getIncomingRows(rows);
  const reworded = new Map(incoming.map((row) => [row.replaces?.text, row.text]));
  return (
    incoming.length === getOutgoingRows(rows).length &&
    incoming.every(({ change, work, replaces }) => {
      const old = replaces?.approved;
      if (change !== 'add' || !merge || !work || !old) return false;
      if (!isInSection(merge.work, work) || !isInSection(merge.approved, old)) return false;
      const owners = getOwnerTexts(old).map((text) => reworded.get(text) ?? text);
      return owners.join('\n') === getOwnerTexts(work).join('\n');
    })
  );
}

/** Whether a rule covers a change's text and place. The caller must also check its flags and its file's policy. */
export function isCoveredByRule(item: InboxItem, rule: StandingRule): boolean {
  const { change, layer } = item;
  return (
    change.path === rule.file &&
    change.kind === 'edit' &&
    !change.held &&
    !change.shared &&
    // A renamed file waits for the decision on its name.
    Object.values(layer.live?.paths ?? {}).every((path) => path === rule.file) &&
    classifyDifference(item).difference === 'numbers' &&
    staysInPlace(item, rule) &&
    isRoutineUpdate(change)
  );
}
