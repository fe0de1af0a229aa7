// Decides which sentences of a file are rules. The same words are an order under "Rules", and a task under "Next steps".
import { memoizeWeak } from '../../base/memoize.ts';
import { getHeadingTitle } from '../../base/text/markdown.ts';
import { getParentHeadings, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { ADVICE_HEADING, CHECKS_HEADING, RECORD_HEADING, RETIRED_HEADING, RULE_HEADING } from './heading-patterns.ts';
import { parseSentences, WORDINGS, type Sentence, type Wording } from './instruction.ts';

/**
 * `orders`: a file that tells the agent how to act. `facts`: one that mostly holds what it knows. `manual`: one that it
 * reads for a certain job, such as a skill, where an imperative is only a step of that job.
 */
export type FileRole = 'orders' | 'facts' | 'manual';

const ORDER_FILES =
  /(?:^|\/)(?:AGENTS|SOUL|IDENTITY|HEARTBEAT|BOOT|CLAUDE|GEMINI|constraints)(?:\.\w+)?\.md$|(?:^|\/)rules\//;
const STEP = /^\s*\d{1,3}[a-z]?[.)] /;
const TASK = /^\s*[-*+] \[[ xX]\]/;
/** A shorter statement is a label or a name. Chinese, Japanese and Korean count by the character. */
const LONG_ENOUGH = /(?:\p{L}[^ ]{0,40} [^\p{L}]{0,20}){3}\p{L}|(?:[^\0-\u1fff][ ,]?){8}/u;

export const getFileRole = (path: string): FileRole => (ORDER_FILES.test(path) ? 'orders' : 'facts');

export const getSentences = memoizeWeak(({ text }: TextUnit) => parseSentences(text));

/** The nearest heading that says what kind of section it is. A file's title says too little about one line. */
function getSectionKind(unit: TextUnit): 'rules' | 'advice' | 'records' | undefined {
  for (const { text, level } of getParentHeadings(unit)) {
    const title = getHeadingTitle(text);
    if (RULE_HEADING.test(title) && (level > 1 || unit.parent?.level === 1)) return 'rules';
    if (RECORD_HEADING.test(title) && level > 1) return 'records';
    if (ADVICE_HEADING.test(title) && level > 1) return 'advice';
  }
  return undefined;
}

/** A numbered item, a thing to check, or a case in a table of rules. Its place says what to do with it, so it needs no verb. */
const isStep = (unit: TextUnit): boolean =>
  STEP.test(unit.text) ||
  (unit.kind === 'item' && CHECKS_HEADING.test(unit.under)) ||
  (unit.kind === 'row' && getSectionKind(unit) === 'rules');

/** The least plain wording that still gives an order in this place. */
function getWeakestWording(unit: TextUnit, role: FileRole): Wording {
  if (role === 'manual' || unit.level) return 'explicit';
  const section = getSectionKind(unit);
  if (section === 'records' || (section !== 'rules' && TASK.test(unit.text) && role === 'facts')) return 'explicit';
  if (unit.kind === 'fence') return role === 'orders' || section === 'rules' ? 'command' : 'explicit';
  if (isStep(unit) && (role === 'orders' || section === 'rules')) return 'reference';
  if (section === 'rules') return 'statement';
  if (role === 'orders') return unit.kind === 'item' || section === 'advice' ? 'statement' : 'implied';
  return section === 'advice' || STEP.test(unit.text) ? 'implied' : 'terse';
}

/** Whether the sentence is a rule only because of where it stands. */
const isRuleByPlace = ({ wording }: Sentence): boolean => wording === 'statement' || wording === 'reference';

export function findRules(unit: TextUnit, role: FileRole): Sentence[] {
  const wordings = WORDINGS.slice(0, WORDINGS.indexOf(getWeakestWording(unit, role)) + 1);
  // Later statements in a line explain the first sentence.
  const isRule = (sentence: Sentence, at: number): boolean =>
    wordings.some((each) => each === sentence.wording) &&
    (!isRuleByPlace(sentence) || (at === 0 && (isStep(unit) || LONG_ENOUGH.test(sentence.text))));
  return getSentences(unit).filter(isRule);
}

/**
 * The rules whose loss matters. A plain statement is often only an explanation, which the agent may drop when it
 * shortens a file. In a list under a heading of rules, it is one of them.
 */
export function findFirmRules(unit: TextUnit, role: FileRole): Sentence[] {
  const isListed = unit.kind === 'item' && getSectionKind(unit) === 'rules';
  return findRules(unit, role).filter((rule) => isListed || !isRuleByPlace(rule));
}

export const isRecord = (unit: TextUnit): boolean => getSectionKind(unit) === 'records' || TASK.test(unit.text);

/** Whether lines that stood under this heading of rules stay in the file, under a heading that does not make rules of them. */
export function demotesRules(heading: TextUnit, approved: ParsedDoc, work: ParsedDoc): boolean {
  if (!heading.level || !RULE_HEADING.test(heading.text)) return false;
  const isBinding = (unit: TextUnit): boolean => getSectionKind(unit) === 'rules' && !RETIRED_HEADING.test(unit.under);
  const lines = new Set(
    approved.units.filter((unit) => unit.parent === heading && isBinding(unit)).map(({ text }) => text),
  );
  const kept = work.units.filter((unit) => unit.kind !== 'heading' && lines.has(unit.text));
  return kept.length > 0 && !kept.some(isBinding);
}

/** The rule that a list item completes, such as "Ask first:" or "## Never do these". */
export function findLeadIn({ units }: ParsedDoc, unit: TextUnit): TextUnit | undefined {
  if (unit.kind !== 'item') return undefined;
  let above = unit.owner?.kind === 'item' ? unit.owner : units[unit.index - 1];
  if (above !== unit.owner) while (above?.kind === 'item') above = units[above.index - 1];
  if (!above || (!above.level && !/[:：][\s*_]{0,4}$/.test(above.text))) return undefined;
  const { wording } = getSentences(above).at(-1) ?? {};
  return wording === 'explicit' || (wording === 'command' && !above.level) ? above : undefined;
}
