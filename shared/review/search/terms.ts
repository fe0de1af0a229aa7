import { stemmer } from 'stemmer';
import { normalizeUnicode } from '../../documents/flags/normalize.ts';
import { IRREGULAR_FORMS, SYNONYM_GROUPS } from './thesaurus.ts';

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}`;
const WORD = new RegExp(String.raw`([${UNSPACED_SCRIPTS}]+)|(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}\p{N}])+`, 'gu');

const STOP_WORDS = new Set(
  `a an the and or but if so as of to in on at by for from with into about is are was were be been am do does did has have had
  it its this that these those there i me my we us our you your they them their he she s t what which who when where why how
  can could will would should may any some no not than then now`.split(/\s+/),
);

const BASE_FORMS = new Map(
  IRREGULAR_FORMS.trim()
    .split(/[|\n]/)
    .map((forms) => forms.split(' '))
    .flatMap(([base = '', ...others]) => others.map((other) => [other, base])),
);

/** Stemming is most of the cost of indexing, and words repeat. */
const stemCache = new Map<string, string>();
const MAX_CACHED_STEMS = 100_000;

function getStem(word: string): string {
  if (stemCache.size > MAX_CACHED_STEMS) stemCache.clear();
  const stem = stemCache.get(word) ?? stemmer(BASE_FORMS.get(word) ?? word);
  stemCache.set(word, stem);
  return stem;
}

/** Scripts without spaces are split into overlapping pairs of characters. */
export function getSearchTerms(text: string): string[] {
  const terms: string[] = [];
  for (const [word, unspaced] of normalizeUnicode(text).toLowerCase().matchAll(WORD)) {
    if (unspaced && word.length > 1) for (let at = 0; at + 1 < word.length; at++) terms.push(word.slice(at, at + 2));
    else if (!STOP_WORDS.has(word)) terms.push(getStem(word.slice(0, 60)));
  }
  return terms;
}

const synonymTerms = SYNONYM_GROUPS.trim().split('\n').map(getSearchTerms);

export const getSynonyms = (term: string): string[] =>
  [...new Set(synonymTerms.filter((group) => group.includes(term)).flat())].filter((other) => other !== term);

/** How many more terms the longer text has. Infinite if it lacks a term of the shorter, or has over 4 times as many. */
export function countExtraTerms(a: string, b: string): number {
  const [smaller = new Set(), larger = new Set()] = [a, b]
    .map((text) => new Set(getSearchTerms(text)))
    .toSorted((x, y) => x.size - y.size);
  if (smaller.size === 0) return a.trim() === b.trim() ? 0 : Infinity;
  return [...smaller].every((term) => larger.has(term)) && smaller.size / larger.size >= 0.25
    ? larger.size - smaller.size
    : Infinity;
}

export const isSameTask = (a: string, b: string): boolean => countExtraTerms(a, b) < Infinity;
