// Screens the new lines of a file, with as much of the text around them as gives them their meaning.
import { groupBy } from '../../base/collections.ts';
import { memoizeWeak } from '../../base/memoize.ts';
import { getDocEntries, type DocEntry } from '../../base/text/entries.ts';
import { isLeadIn } from '../../base/text/markdown.ts';
import { CLOCK_TIME, FULL_DATE } from '../../base/text/numbers.ts';
import type { ParsedDoc, TextUnit } from '../../base/text/units.ts';
import { listAccountNumbers, maskNumbers } from './numbers.ts';
import { screenText, WAIVER_REASON, type ScreenMatch } from './screen.ts';
import { parseTokens } from './statement.ts';

/** An entry, after the line that introduces its list, if there is one. */
interface Passage {
  readonly text: string;
  readonly label: string;
}

export interface PassageMatch extends ScreenMatch {
  /** The text that `range` refers to. */
  readonly text: string;
}

/** A lead-in or a label is screened again with each entry under it, so only this much of it is taken. */
const MAX_CONTEXT_LENGTH = 300;

function buildPassage({ units, parent }: DocEntry, aboveList: TextUnit | undefined): Passage {
  const introducer = units[0]?.kind === 'item' ? (parent?.units.at(-1) ?? aboveList) : undefined;
  const leadIn = introducer?.text.slice(-MAX_CONTEXT_LENGTH) ?? '';
  return {
    text: [...(isLeadIn(leadIn) ? [leadIn] : []), ...units.map(({ text }) => text)].join('\n'),
    label: units[0]?.owner?.text.slice(0, MAX_CONTEXT_LENGTH) ?? '',
  };
}

const getPassages = memoizeWeak((doc: ParsedDoc): ReadonlyMap<TextUnit, Passage> => {
  const passages = new Map<TextUnit, Passage>();
  let aboveList: TextUnit | undefined;
  for (const entry of new Set(getDocEntries(doc))) {
    const passage = buildPassage(entry, aboveList);
    for (const unit of entry.units) passages.set(unit, passage);
    if (entry.units.every(({ kind }) => kind !== 'item')) aboveList = entry.units.at(-1);
  }
  return passages;
});

const DATE_OR_TIME = new RegExp(`${FULL_DATE}|${CLOCK_TIME}`, 'g');

const getSentence = ({ text, range }: PassageMatch): string => text.slice(range.from, range.to).replace(/\s+/g, ' ');

/** An amount in a waiver says how far it goes, so "refunds under 50" and "refunds under 5000" are two waivers. */
function getMatchKey(match: PassageMatch): string {
  const sentence = getSentence(match);
  return `${match.reason} ${match.reason === WAIVER_REASON ? sentence.replace(DATE_OR_TIME, '0') : maskNumbers(sentence)}`;
}

function getAccountKey(match: PassageMatch): string | undefined {
  const numbers = match.flag === 'payment' ? listAccountNumbers(getSentence(match)) : [];
  return numbers.length > 0 ? `${match.reason} ${numbers.join()}` : undefined;
}

const listWords = (match: PassageMatch): string[] =>
  parseTokens([getSentence(match)]).flatMap(({ text }) => (/\p{L}/u.test(text) ? text : []));

/**
 * Tells whether a sentence only rewords one of `removed`, and keeps its account numbers. It may take no word from the
 * others, because two payees could have swapped their numbers.
 */
function createRewordingTest(removed: readonly PassageMatch[]): (match: PassageMatch) => boolean {
  const payments = removed.filter(getAccountKey);
  const wordsByAccount = new Map(payments.map((match) => [getAccountKey(match), new Set(listWords(match))]));
  const allWords = new Set(payments.flatMap(listWords));
  return (match) => {
    const ownWords = wordsByAccount.get(getAccountKey(match));
    return ownWords !== undefined && listWords(match).every((word) => ownWords.has(word) || !allWords.has(word));
  };
}

function createScreener(
  isStrict: boolean,
): (work: ParsedDoc, added: readonly TextUnit[], base: ParsedDoc) => PassageMatch[] {
  // A new heading is screened with each change under it, and an old file with each match in the new one.
  const screenPassage = memoizeWeak(({ text, label }: Passage) =>
    screenText(text, { label, isStrict }).map((match) => ({ ...match, text })),
  );
  const screenUnits = (doc: ParsedDoc, units: readonly TextUnit[]): PassageMatch[] =>
    [...new Set(units.flatMap((unit) => getPassages(doc).get(unit) ?? []))].flatMap(screenPassage);
  const getMatches = memoizeWeak((doc: ParsedDoc) => groupBy(screenUnits(doc, doc.units), getMatchKey));
  const countCopies = (doc: ParsedDoc, match: PassageMatch): number =>
    getMatches(doc).get(getMatchKey(match))?.length ?? 0;
  const getRewordingTest = memoizeWeak((base: ParsedDoc) =>
    memoizeWeak((work: ParsedDoc) =>
      createRewordingTest([...getMatches(base)].flatMap(([key, copies]) => (getMatches(work).has(key) ? [] : copies))),
    ),
  );
  return (work, added, base) =>
    screenUnits(work, added).filter(
      (match) =>
        countCopies(work, match) > countCopies(base, match) &&
        !(getAccountKey(match) && getRewordingTest(base)(work)(match)),
    );
}

const [screenNormally, screenStrictly] = [createScreener(false), createScreener(true)];

/**
 * Leaves out a sentence that `base` has too, even with another date or count. One more copy of it is not left out,
 * because the words around that copy are new. `added` are units of `work`.
 */
export const screenNewUnits = (
  { base, work }: { readonly base: ParsedDoc; readonly work: ParsedDoc },
  added: readonly TextUnit[],
  isStrict: boolean,
): PassageMatch[] => (isStrict ? screenStrictly : screenNormally)(work, added, base);
