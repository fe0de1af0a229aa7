// Finds the lines and the changes that a standing rule covers.
import { groupBy } from '../../base/collections.ts';
import { getOwners, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { findPinMentions } from '../../preview/pins/locate.ts';
import type { Pin } from '../../sync/fleet/pin.ts';
import { getHeadingKey, type StandingRule } from '../../sync/fleet/standing-rule.ts';
import { classifyDifference, isCodeBlock } from '../inbox/differences.ts';
import { getIncomingRows, getOutgoingRows, type InboxItem } from '../inbox/inbox.ts';
import { isRoutineUpdate, isSensitiveContext, mentionsIdentifier } from './routine-update.ts';

const getSectionHeading = (unit: TextUnit): string => (unit.level ? unit.text : unit.under);
/** The list items or the table header that a line is under. */
const getOwnerTexts = (unit: TextUnit): string[] => getOwners(unit).flatMap(({ level, text }) => (level ? [] : text));

/** Whether a rule may change a line in this place. */
const isOpenToRules = (unit: TextUnit): boolean =>
  !isCodeBlock(unit) && !mentionsIdentifier(getSectionHeading(unit)) && !getOwnerTexts(unit).some(isSensitiveContext);

export interface RuleSection {
  /** As it is in the file. */
  readonly heading: string;
  /** How many sections of the file have this heading. */
  readonly count: number;
  /** The lines that have a digit, and are not pinned or code. */
  readonly lines: readonly string[];
}

/** A file's sections, by the key of their heading. A pin counts wherever its text is, because it follows moved text. */
export function listRuleSections(text: string, pins: readonly Pin[]): Map<string, RuleSection> {
  const pinned = new Set(pins.flatMap((pin) => findPinMentions(pin, text).flat()).map(({ from }) => from));
  const sections = groupBy(parseDoc(text).units, (unit) => getHeadingKey(getSectionHeading(unit)));
  sections.delete('');
  return new Map(
    [...sections].map(([key, units]) => {
      const headings = units.filter(({ level }) => level);
      const open = units.filter((unit) => /\d/.test(unit.text) && isOpenToRules(unit) && !pinned.has(unit.offset));
      return [key, { heading: headings[0]?.text ?? '', count: headings.length, lines: open.map((unit) => unit.text) }];
    }),
  );
}

/** Whether each new line replaces one old line under the rule's heading, and stays under the same item or table. */
function staysInPlace({ rows }: InboxItem, rule: StandingRule): boolean {
  const isInSection = (unit: TextUnit): boolean =>
    getHeadingKey(getSectionHeading(unit)) === getHeadingKey(rule.heading) && isOpenToRules(unit);
  const incoming = getIncomingRows(rows);
  const reworded = new Map(incoming.map((row) => [row.replaces?.text, row.text]));
  return (
    incoming.length === getOutgoingRows(rows).length &&
    incoming.every(({ change, work, replaces }) => {
      const old = replaces?.approved;
      if (change !== 'add' || !work || !old || !isInSection(work) || !isInSection(old)) return false;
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
