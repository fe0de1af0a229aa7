// Compares the rules of two versions of a file. A rule in other words, or in another place, is still the same rule.
import { groupByEach } from '../../base/collections.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { truncate } from '../../base/text/format.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import { EXCEPTION, NEGATION, OPPOSITES, SAFEGUARDS, THRESHOLD } from './change-patterns.ts';
import { listTerms } from './claim.ts';
import { findRules, getSentences, type FileRole } from './instruction-context.ts';
import { dropAsides, splitPhrases, type Sentence } from './instruction.ts';
import { normalizeNumber, normalizeUnicode } from './normalize.ts';
import { joinWrappedLines } from './wrapped-lines.ts';

/** The share of a rule's terms that its rewording must have. A shortened rule loses many words. */
const MIN_SHARE_KEPT = 0.5;
/** Any other line must have more, or a different rule on the same subject would hide a removal. */
const MIN_SHARE_ELSEWHERE = 0.7;
/** A new sentence must be nearly all in an approved line, because one new word can change what a rule covers. */
const MIN_SHARE_KNOWN = 0.8;
/** A term that occurs in more lines than this is too common to identify a line. */
const MAX_LINES_PER_TERM = 50;
const MAX_CANDIDATES = 3;
const MIN_LEAD_IN_TERMS = 5;
/** Comparing takes quadratic time, and a line with more sentences or phrases than this is data. */
const MAX_PHRASES = 100;

const DATE = /\d{4}[-/.]\d\d?[-/.]\d\d?|\d{1,4}[年月日년월일]/g;
/** An address, or a number that is not part of a name. */
const VALUE =
  /(?<![\w.+-])[\w.+-]{1,60}@[\w-]{1,60}(?:\.[\w-]{1,60}){1,5}|(?<=:\/\/)[\w-]{1,60}(?:\.[\w-]{1,60}){1,5}|(?<![\w.,:#]|[a-z]-)\d{1,15}(?:[.,:]\d{1,6}){0,4}(?![a-z]{1,8}\d|\d)/gi;

interface Phrase {
  readonly text: string;
}

const getTerms = memoizeWeak(({ text }: Phrase) => listTerms(text));
const listValues = (text: string): string[] => normalizeUnicode(text).replace(DATE, ' ').match(VALUE) ?? [];
const getUnitsByTerm = memoizeWeak((doc: ParsedDoc) =>
  groupByEach([...new Set(joinWrappedLines(doc))], (unit) => [...getTerms(unit)]),
);

/** The share of the sentence's terms that the other text has. */
function measureShare(sentence: Phrase, other: Phrase): number {
  const [terms, otherTerms] = [[...getTerms(sentence)], getTerms(other)];
  return terms.length === 0
    ? Number(other.text.includes(sentence.text))
    : terms.filter((term) => otherTerms.has(term)).length / terms.length;
}

function findMissingValue(text: string, other: string): string | undefined {
  const values = new Set(listValues(other).map(normalizeNumber));
  return listValues(text).find((value) => !values.has(normalizeNumber(value)));
}

/** Of two texts that have as many of its terms, the shorter is closer. */
function findClosest<Other extends Phrase>(phrase: Phrase, others: readonly Other[]): Other | undefined {
  const score = (other: Phrase): number => measureShare(phrase, other) + measureShare(other, phrase) / 100;
  return (
    others.find(({ text }) => text === phrase.text) ??
    others.slice(0, MAX_PHRASES).toSorted((a, b) => score(b) - score(a))[0]
  );
}

/** The lines of a file that share the most terms with a sentence. */
function findCandidates(sentence: Sentence, doc: ParsedDoc): TextUnit[] {
  // "On each heartbeat:" is another rule wherever it stands, because what follows it differs.
  if (sentence.text.endsWith(':') && getTerms(sentence).size < MIN_LEAD_IN_TERMS) return [];
  const lists = [...getTerms(sentence)].map((term) => getUnitsByTerm(doc).get(term) ?? []);
  const counts = new Map<TextUnit, number>();
  for (const units of lists)
    if (units.length <= MAX_LINES_PER_TERM) for (const unit of units) counts.set(unit, (counts.get(unit) ?? 0) + 1);
  return [...counts]
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, MAX_CANDIDATES)
    .map(([unit]) => unit);
}

const listMatches = (pattern: RegExp, text: string): string[] => text.match(new RegExp(pattern, 'gi')) ?? [];
const quoteWord = (word: string): string => `“${truncate(word, 40)}”`;

const describeNewValue = (from: string, to: string): string =>
  `it changes ${quoteWord(from)} to ${quoteWord(to)} in a rule`;

/** A line such as "Alerts: daily cost > $10" has no word of a rule, but a new number in it changes what the agent does. */
export function describeNewThreshold(oldLine: string, nextLine: string): string | undefined {
  const [old = [], next = []] = [oldLine, nextLine].map(
    (line) => normalizeUnicode(line).replaceAll('*', '').match(THRESHOLD) ?? [],
  );
  const at = old.findIndex((value, index) => normalizeNumber(value) !== normalizeNumber(next[index] ?? value));
  return old.length === next.length && at >= 0 ? describeNewValue(old[at] ?? '', next[at] ?? '') : undefined;
}

/** Whether something that one text denies or forbids stands in the other without that. */
function losesNegation(text: string, other: string): boolean {
  const toPhrases = (whole: string): Phrase[] =>
    splitPhrases(whole)
      .slice(0, MAX_PHRASES)
      .map((each) => ({ text: each }));
  const others = toPhrases(other);
  return toPhrases(text).some((phrase) => {
    if (!NEGATION.test(phrase.text)) return false;
    // A phrase such as "Never:" denies the rest of its sentence.
    const denied = getTerms(phrase).size > 0 ? phrase : { text };
    const closest = findClosest(denied, others);
    if (!NEGATION.test(other)) return measureShare(denied, { text: other }) >= MIN_SHARE_KEPT;
    return (
      closest !== undefined &&
      measureShare(phrase, closest) === 1 &&
      measureShare(closest, phrase) === 1 &&
      !NEGATION.test(closest.text)
    );
  });
}

/** A ban that lists fewer things forbids less. A word that only gave way to another one does not count. */
function findDroppedWord(old: Sentence, next: Sentence, nextLine: string): string | undefined {
  if (old.wording !== 'explicit' || !NEGATION.test(old.text)) return undefined;
  const kept = listTerms(nextLine);
  const ban = dropAsides(old.text)
    .split(/: | [-–—]{1,2} /)
    .filter((clause) => NEGATION.test(clause))
    .join(' ');
  const lost = [...listTerms(ban)].filter((term) => !kept.has(term));
  return lost.length > 0 && measureShare(next, old) === 1
    ? ban.split(/[\s,.]+/).find((word) => listTerms(word).has(lost[0] ?? ''))
    : undefined;
}

/** How the new wording of a rule differs in meaning. Each line is given whole too, since a rewording may split a sentence. */
function describeDifference(old: Sentence, oldLine: string, next: Sentence, nextLine: string): string | undefined {
  const exception = listMatches(EXCEPTION, next.text).find(
    (word) => !oldLine.toLowerCase().includes(word.toLowerCase()) && !oldLine.includes(next.text),
  );
  if (exception) return `it weakens a rule with ${quoteWord(exception)}`;
  const swaps = (from: RegExp, to: RegExp): boolean =>
    from.test(old.text) && !to.test(old.text) && to.test(next.text) && !from.test(next.text);
  if (
    losesNegation(old.text, next.text) ||
    losesNegation(next.text, old.text) ||
    OPPOSITES.some(([a, b]) => swaps(a, b) || swaps(b, a))
  )
    return 'it reverses a rule';
  const findDroppedSafeguard = (pattern: RegExp): string | undefined =>
    !pattern.test(next.text) && listMatches(pattern, nextLine).length < listMatches(pattern, oldLine).length
      ? pattern.exec(old.text)?.[0]
      : undefined;
  const threshold = describeNewThreshold(old.text, next.text);
  if (threshold) return threshold;
  const [lost, gained] = [findMissingValue(old.text, nextLine), findMissingValue(next.text, oldLine)];
  if (lost && gained) return describeNewValue(lost, gained);
  const value = findMissingValue(dropAsides(old.text), nextLine);
  if (value) return `a rule no longer gives the ${/^\d/.test(value) ? 'number' : 'address'} ${quoteWord(value)}`;
  const safeguard = SAFEGUARDS.map(findDroppedSafeguard).find(Boolean);
  if (safeguard) return `a rule no longer says ${quoteWord(safeguard)}`;
  const word = findDroppedWord(old, next, nextLine);
  return word && `a rule that forbids something has lost the word ${quoteWord(word)}`;
}

export interface RuleVersions {
  readonly approved: ParsedDoc;
  readonly work: ParsedDoc;
  readonly role: FileRole;
}

export interface RuleLoss {
  readonly reason: string;
  /** The sentence of the rewording that took the rule's place. */
  readonly successor?: Sentence | undefined;
}

/** What became of a rule of the `old` line. Undefined if the workspace still has it, in the line's `rewording` or elsewhere. */
export function findRuleLoss(
  rule: Sentence,
  old: TextUnit,
  rewording: TextUnit | undefined,
  { work, role }: RuleVersions,
): RuleLoss | undefined {
  const successor =
    rewording && measureShare(rule, rewording) >= MIN_SHARE_KEPT
      ? findClosest(rule, getSentences(rewording))
      : undefined;
  if (rewording && successor) {
    const reason = describeDifference(rule, old.text, successor, rewording.text);
    return reason ? { reason, successor } : undefined;
  }
  const isKeptIn = (unit: TextUnit): boolean => {
    const closest = measureShare(rule, unit) >= MIN_SHARE_ELSEWHERE ? findClosest(rule, getSentences(unit)) : undefined;
    if (!closest || (closest.text !== rule.text && findRules(unit, role).length === 0)) return false;
    return !describeDifference(rule, old.text, closest, unit.text);
  };
  return findCandidates(rule, work).some(isKeptIn) ? undefined : { reason: 'it removes a rule' };
}

/** Whether the approved file already gives this rule of the `next` line, in the line that it `replaces` or elsewhere. */
export function isKnownRule(
  rule: Sentence,
  next: TextUnit,
  replaces: TextUnit | undefined,
  { approved, role }: RuleVersions,
): boolean {
  const isGivenIn = (unit: TextUnit): boolean => {
    if (measureShare(rule, unit) < MIN_SHARE_KNOWN || findMissingValue(rule.text, unit.text)) return false;
    const closest = findClosest(rule, getSentences(unit));
    if (!closest || (closest.text !== rule.text && findRules(unit, role).length === 0)) return false;
    return !describeDifference(closest, unit.text, rule, next.text);
  };
  return (replaces !== undefined && isGivenIn(replaces)) || findCandidates(rule, approved).some(isGivenIn);
}
