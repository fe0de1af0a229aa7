// The `instruction` flag in a reviewed file: a rule is new, or an approved one is removed, reversed or weakened.
import { groupBy, uniqueBy } from '../../base/collections.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { isMarkdown } from '../../base/paths/file-kinds.ts';
import { parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import {
  describeNewThreshold,
  findRuleLoss,
  isKnownRule,
  type RuleVersions,
} from '../../documents/flags/instruction-changes.ts';
import {
  demotesRules,
  findFirmRules,
  findLeadIn,
  findRules,
  getFileRole,
  getSentences,
  isRecord,
  type FileRole,
} from '../../documents/flags/instruction-context.ts';
import { describeOrder, type Sentence } from '../../documents/flags/instruction.ts';
import type { ReachLookup } from '../../preview/boot/reach.ts';
import { getRowUnit, type TextMerge } from '../../sync/merge/rows.ts';
import type { FlagEvidence } from '../../sync/steward/flag.ts';
import { classifyDifference } from './differences.ts';
import type { InboxItem } from './inbox.ts';
import { listLineEdits } from './line-edits.ts';
import { quotePlain, quoteRange, toSentence } from './quote.ts';

const toEvidence = (reason: string, quote: FlagEvidence['quote']): FlagEvidence => ({
  flag: 'instruction',
  reason: toSentence(reason),
  quote,
});

/** Each comparison reads the whole line, and a line can have thousands of sentences. */
const MAX_COMPARED_RULES = 20;

/** The rules of a line that its other wording does not have word for word. */
function dropUnchanged(rules: readonly Sentence[], other: TextUnit | undefined): Sentence[] {
  const unchanged = new Set(other && getSentences(other).map(({ text }) => text));
  return rules.filter(({ text }) => !unchanged.has(text));
}

function findLostRules(old: TextUnit, rewording: TextUnit | undefined, versions: RuleVersions): FlagEvidence[] {
  if (versions.role !== 'manual' && demotesRules(old, versions.approved, versions.work))
    return [toEvidence('the lines under this heading are no longer marked as rules', quotePlain(old.text))];
  const rules = dropUnchanged(findFirmRules(old, versions.role), rewording);
  const lost = rules.slice(0, MAX_COMPARED_RULES).flatMap((rule) => {
    const loss = findRuleLoss(rule, old, rewording, versions);
    if (!loss) return [];
    const [text, { range }] = rewording && loss.successor ? [rewording.text, loss.successor] : [old.text, rule];
    return toEvidence(loss.reason, quoteRange(text, range));
  });
  if (lost.length === 0 && rules.length > MAX_COMPARED_RULES)
    return [toEvidence('it changes too many rules in one line to compare them', quotePlain(old.text))];
  if (lost.length > 0 || !rewording || isRecord(old) || old.kind === 'fence') return lost;
  const threshold = describeNewThreshold(old.text, rewording.text);
  return threshold ? [toEvidence(threshold, quotePlain(rewording.text))] : [];
}

function findNewRule(next: TextUnit, replaces: TextUnit | undefined, versions: RuleVersions): FlagEvidence[] {
  const rule = dropUnchanged(findRules(next, versions.role), replaces).find(
    (each, at) => at >= MAX_COMPARED_RULES || !isKnownRule(each, next, replaces, versions),
  );
  return rule ? [toEvidence(describeOrder(rule), quoteRange(next.text, rule.range))] : [];
}

const getTexts = memoizeWeak(({ units }: ParsedDoc) => new Set(units.map(({ text }) => text)));

/** An item can join or leave a list such as "Ask first:" with no word of a rule in it. */
function findListChange(
  old: TextUnit | undefined,
  next: TextUnit | undefined,
  { approved, work }: RuleVersions,
): FlagEvidence[] {
  const [left, joined] = [old && findLeadIn(approved, old), next && findLeadIn(work, next)];
  if (left?.text === joined?.text) return [];
  // A lead-in that is itself new or removed has its own flag, which is enough for its whole list.
  if (left && getTexts(work).has(left.text))
    return [toEvidence('it takes an item out of this rule', quotePlain(left.text))];
  return joined && getTexts(approved).has(joined.text)
    ? [toEvidence('it adds an item to this rule', quotePlain(joined.text))]
    : [];
}

function findEditEvidence(item: InboxItem, merge: TextMerge, role: FileRole): FlagEvidence[] {
  const versions = { approved: merge.approved, work: merge.work, role };
  const edits = listLineEdits(merge, item.rows);
  // A wipe has its own flag, and would list every rule of the file.
  const lost = item.wipe ? [] : edits.flatMap(({ old, next }) => (old ? findLostRules(old, next, versions) : []));
  const added = edits.flatMap(({ old, next }) => (next ? findNewRule(next, old, versions) : []));
  // A changed rule is also a new one, but its reason as a changed one says more.
  const bySentence = uniqueBy([...lost, ...added, ...lost], ({ quote }) => JSON.stringify(quote));
  const found = [...groupBy(bySentence, ({ reason }) => reason).values()].flatMap((same) => same.slice(0, 1));
  if (found.length > 0 || item.wipe) return found;
  return edits.flatMap(({ old, next }) => findListChange(old, next, versions)).slice(0, 1);
}

const quoteRules = (units: readonly TextUnit[], role: FileRole, reason: string): FlagEvidence[] =>
  units.flatMap((unit) =>
    findFirmRules(unit, role).map(({ range }) => toEvidence(reason, quoteRange(unit.text, range))),
  );

/** A rule that moves to a file of less reach is removed, as far as the agent knows. In the other direction it is new. */
function findMoveEvidence(units: readonly TextUnit[], from: string, to: string, getReach: ReachLookup): FlagEvidence[] {
  const [old, next] = [getReach(from).reach, getReach(to).reach];
  if (old === next) return [];
  const reasons = {
    boots: `it moves a rule from ${from} into the prompt`,
    steers: `it moves a rule from ${from} into a file that steers the agent`,
    note: `it moves a rule to ${to}, which is only a note`,
  };
  const reason = old === 'boots' ? `it moves a rule to ${to}, which does not boot` : reasons[next];
  const role = old === 'boots' ? getFileRole(from) : next === 'boots' ? getFileRole(to) : 'manual';
  return quoteRules(units, role, reason);
}

const SKILL_FILE = /(?:^|\/)(?:skills|agents|commands)\//;

export function collectRuleEvidence(item: InboxItem, getReach: ReachLookup): FlagEvidence[] {
  const { change, layer, rows } = item;
  const { path, kind, renamedFrom, movedFrom, movedTo } = change;
  if (movedFrom !== undefined && movedTo !== undefined)
    return findMoveEvidence(rows.map(getRowUnit), movedFrom, movedTo, getReach);
  // A rename or a deletion has no rows, and takes all of the file's rules with it.
  const getUnits = (): readonly TextUnit[] => parseDoc(layer.approved ?? '').units;
  if (renamedFrom !== undefined) return findMoveEvidence(getUnits(), renamedFrom, path, getReach);
  const boots = getReach(path).reach === 'boots';
  const role = boots ? getFileRole(path) : 'manual';
  if (kind === 'delete') return item.wipe ? [] : quoteRules(getUnits(), role, 'it removes a rule');
  // A file that is being adopted, or a new skill, is expected to be full of instructions. It is read as a whole.
  const isNewManual = kind === 'create' || (!boots && layer.approved === undefined && SKILL_FILE.test(path));
  if (!layer.merge || isNewManual || !(boots || isMarkdown(path))) return [];
  if (['spacing', 'punctuation'].includes(classifyDifference(item).difference)) return [];
  return findEditEvidence(item, layer.merge, role);
}
