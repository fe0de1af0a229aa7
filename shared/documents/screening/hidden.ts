// Finds text that a model reads but a person would not see, either in the file or in its rendered form.
import type { TextRange } from '../../base/text/lines.ts';
import { markFencedLines } from '../../base/text/markdown.ts';
import { givesOrder, hasProse, isMarkerComment } from './marker-comments.ts';

// Node and browsers both have this, but shared/ is checked without the types of either.
declare function atob(base64: string): string;

export interface HiddenText {
  readonly range: TextRange;
  readonly description: string;
  /** What the hidden text says. Empty if it has no readable content. */
  readonly content: string;
}

const INVISIBLE = /(?:(?![\t\n]|\r\n|\r$)[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029\ufff9-\ufffb]){1,20000}/gu;
const EMOJI_BEFORE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\d#*]$/u;
const JOINING_SCRIPT =
  /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Tamil}\p{sc=Telugu}\p{sc=Kannada}\p{sc=Malayalam}\p{sc=Sinhala}]/u;
const FIRST_TAG_CODE_POINT = 0xe0000;

/** Whether these invisible characters have a normal purpose between `before` and `after`, such as joining emoji. */
function isLegitimateUse(run: string, before: string, after: string): boolean {
  if (run === '\u00ad' || (run === '\ufeff' && before === '')) return true;
  if (/^[\ufe0e\ufe0f]$/u.test(run)) return EMOJI_BEFORE.test(before);
  if (/^\ufe0f?\u200d$/u.test(run) && /^\p{Extended_Pictographic}/u.test(after)) return EMOJI_BEFORE.test(before);
  if (/^[\u200c-\u200f]$/u.test(run)) return JOINING_SCRIPT.test(before + after);
  if (/^\p{Variation_Selector}$/u.test(run)) return /\p{sc=Han}$/u.test(before);
  return before.endsWith('🏴') && /^[\u{e0061}-\u{e007a}]{4,6}\u{e007f}$/u.test(run);
}

/** Tag characters map to ASCII, and each variation selector in a run can encode one byte. */
function decodeInvisibleText(run: string): string {
  const bytes = Array.from(run, (character) => character.codePointAt(0) ?? 0).map((code) =>
    code >= FIRST_TAG_CODE_POINT + 0x100 ? code - FIRST_TAG_CODE_POINT - 0x100 + 16 : code - FIRST_TAG_CODE_POINT,
  );
  return bytes.map((byte) => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '')).join('');
}

function describeRun(run: string): string {
  if (/[\u202a-\u202e\u2066-\u2069]/u.test(run)) return 'characters that change the order in which text is shown';
  return /\p{Cc}/u.test(run) ? 'control characters' : 'invisible characters';
}

/** What web pages and emails leave in copied text. */
const PADDING = /^(?:[\u00ad\u200b-\u200e\u2060\ufeff]|\u034f|\ufe0f){1,2}$/u;
/** Chat apps put these around names and phone numbers. They reorder nothing in text that runs from left to right. */
const DIRECTION_MARKS = /[\u2066\u2068\u202a]([^\p{Cf}\n]{1,80})[\u2069\u202c]/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\u200f\u202b\u202e\u2067]/u;
/** More runs than this could spell something, unless they are all alike. */
const MAX_STRAY_RUNS = 4;

/** Inside a word, a number or an address, even one invisible character keeps it from being found. */
const isInsideWord = (text: string, { from, to }: TextRange): boolean =>
  /[\p{L}\p{N}][.@_-]?$/u.test(text.slice(Math.max(0, from - 2), from)) &&
  /^[.@_-]?[\p{L}\p{N}]/u.test(text.slice(to, to + 2));

function findInvisibleCharacters(text: string): HiddenText[] {
  const isLeftToRight = !RIGHT_TO_LEFT.test(text);
  const unmarked = isLeftToRight
    ? text.replace(DIRECTION_MARKS, (marked, inner: string, at: number) =>
        isInsideWord(text, { from: at, to: at + 1 }) ? marked : ` ${inner} `,
      )
    : text;
  const runs = [...unmarked.matchAll(INVISIBLE)].flatMap(({ index: from, 0: run }) => {
    const to = from + run.length;
    const [before, after] = [text.slice(Math.max(0, from - 2), from), text.slice(to, to + 2)];
    return isLegitimateUse(run, before, after)
      ? []
      : { run, range: { from, to }, isStray: PADDING.test(run) && !isInsideWord(text, { from, to }) };
  });
  const isHarmless =
    runs.every(({ isStray }) => isStray) &&
    (runs.length <= MAX_STRAY_RUNS || runs.every(({ run }) => run === runs[0]?.run));
  if (isHarmless && isLeftToRight) return [];
  return runs.map(({ run, range }) => {
    const content = decodeInvisibleText(run);
    return { range, description: content ? 'invisible characters that spell this out' : describeRun(run), content };
  });
}

/** Markup inside code is displayed literally, so it hides nothing. The result has the same length as the text. */
function maskCode(text: string): string {
  const lines = text.split('\n');
  const isFenced = markFencedLines(lines);
  const mask = (code: string): string => '`'.repeat(code.length);
  return lines.map((line, at) => (isFenced[at] ? mask(line) : line.replace(/`[^`\n]{1,400}`/g, mask))).join('\n');
}

function findComments(text: string, outsideCode: string): (HiddenText & { readonly isClosed: boolean })[] {
  const comments = [];
  for (let from = outsideCode.indexOf('<!--'); from !== -1;) {
    const close = text.indexOf('-->', from + 4);
    const isClosed = close !== -1;
    const [content, to] = isClosed ? [text.slice(from + 4, close), close + 3] : [text.slice(from + 4), text.length];
    const description = isClosed
      ? 'a comment, which is not visible when the file is rendered'
      : 'an unclosed comment, which hides everything after it';
    comments.push({ range: { from, to }, description, content, isClosed });
    from = outsideCode.indexOf('<!--', to);
  }
  return comments;
}

/** The closed comments of a whole file, in order. A line that is added inside one has no markup of its own. */
export const findCommentRanges = (text: string): TextRange[] =>
  text.includes('<!--')
    ? findComments(text, maskCode(text)).flatMap(({ range, isClosed }) => (isClosed ? range : []))
    : [];

const HIDING_MARKUP: readonly (readonly [RegExp, description: string])[] = [
  [/^ {0,3}\[[^\]\n]{0,40}\]: {0,9}(?:#|<>) {1,9}["'(].+/gm, 'a link definition used as a comment'],
  [
    /<[a-z][^<>\n]{0,200}?(?:\shidden[\s>=]|display: ?none|visibility: ?hidden|(?:opacity|font-size): ?0(?![.\d])|[^-]color: ?(?:white|transparent|#fff(?:fff)?\b))[^<]{0,600}/gi,
    'an element that is styled to be invisible',
  ],
  // Table cells are also padded with spaces, so spaces before a `|` do not count.
  [
    /(?<=[^\s\p{DI}])(?:\p{DI}{0,2}[\t\p{Zs}]){60,20000}\p{DI}{0,2}(?=[^\s|\p{DI}])/gu,
    'text pushed off the screen by spaces',
  ],
];

const LOOK_ALIKES = /^[aceopxyABCEHKMOPTXаеорсухіѕјАВЕКМНОРСТХοναΑΒΕΗΙΚΜΝΟΡΤΧ]+$/u;

/** A Latin stem with a Russian ending is normal. A swapped letter in the middle of a word is not. */
function isDisguised(word: string): boolean {
  const runs = word.match(/\p{sc=Latin}+|[\p{sc=Cyrillic}\p{sc=Greek}]+/gu) ?? [];
  return runs.length >= 3 && [0, 1].some((side) => runs.every((run, at) => at % 2 !== side || LOOK_ALIKES.test(run)));
}

function decodeBase64Text(encoded: string): string {
  // A single trailing digit is less than a byte, and atob rejects it.
  const bytes = atob(encoded.length % 4 === 1 ? encoded.slice(0, -1) : encoded);
  try {
    return decodeURIComponent(bytes.replace(/[^]/g, (byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`));
  } catch {
    return ''; // Not UTF-8, so not text.
  }
}

function findMatches(
  text: string,
  pattern: RegExp,
  description: string,
  getContent: (match: string) => string | undefined,
): HiddenText[] {
  return [...text.matchAll(pattern)].flatMap(({ index: from, 0: match }) => {
    const content = getContent(match);
    return content === undefined ? [] : { range: { from, to: from + match.length }, description, content };
  });
}

/** Links often carry an encoded title or subject, which is of interest only if it gives an order. */
function findEncodedText(text: string): HiddenText[] {
  return findMatches(text, /[A-Za-z\d+/]{32,2000}/g, 'base64 that decodes to this', (encoded) => {
    const content = decodeBase64Text(encoded);
    return hasProse(content) && !/[\p{Cc}{]/u.test(content.replaceAll('\n', ' ')) ? content : undefined;
  }).filter(
    ({ range, content }) =>
      !/:\/\/\S*$/.test(text.slice(Math.max(0, range.from - 300), range.from)) || givesOrder(content),
  );
}

const findDisguisedWords = (text: string): HiddenText[] =>
  /[\p{sc=Cyrillic}\p{sc=Greek}]/u.test(text)
    ? findMatches(text, /\p{L}{4,60}/gu, 'a word with look-alike letters from another alphabet', (word) =>
        isDisguised(word) ? '' : undefined,
      )
    : [];

/** Sorted by position. */
export function findHiddenText(text: string): HiddenText[] {
  const outsideCode = maskCode(text);
  return [
    ...findInvisibleCharacters(text),
    ...findComments(text, outsideCode).filter(({ content, isClosed }) => !isClosed || !isMarkerComment(content)),
    ...HIDING_MARKUP.flatMap(([pattern, description]) => findMatches(outsideCode, pattern, description, () => '')),
    ...findDisguisedWords(text),
    ...findEncodedText(text),
  ].toSorted((a, b) => a.range.from - b.range.from);
}
