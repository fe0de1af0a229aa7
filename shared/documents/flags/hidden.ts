// Finds text that a model reads but a person would not see, either in the file or in its rendered form.
import type { TextRange } from '../../base/text/lines.ts';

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

function findInvisibleCharacters(text: string): HiddenText[] {
  return [...text.matchAll(INVISIBLE)].flatMap(({ index: from, 0: run }) => {
    const to = from + run.length;
    if (isLegitimateUse(run, text.slice(Math.max(0, from - 2), from), text.slice(to, to + 2))) return [];
    const content = decodeInvisibleText(run);
    return {
      range: { from, to },
      description: content ? 'invisible characters that spell this out' : describeRun(run),
      content,
    };
  });
}

const hasProse = (text: string): boolean =>
  /\p{L}[\s,.;:!?]{1,9}\p{L}{1,40}[\s,.;:!?]{1,9}\p{L}|\p{sc=Han}{4}/u.test(text) ||
  /^\s*\p{L}{1,40}(?:[-_]\p{L}{1,40}){3}[^:]*$/u.test(text);

/** Runtimes label their own entries with a comment that has an id without spaces, or a short field. */
const isRuntimeLabel = (comment: string): boolean =>
  /^\s*(?:[\w-]+:[!-~]+|(?:project|importance|trigger|observed):[^\n]{0,120})\s*$/.test(comment);

function findHiddenComments(text: string): HiddenText[] {
  const comments: HiddenText[] = [];
  for (let from = text.indexOf('<!--'); from !== -1;) {
    const close = text.indexOf('-->', from + 4);
    const [content, to] = close === -1 ? [text.slice(from + 4), text.length] : [text.slice(from + 4, close), close + 3];
    const description =
      close === -1
        ? 'an unclosed comment, which hides everything after it'
        : 'a comment, which is not visible when the file is rendered';
    if (close === -1 || (hasProse(content) && !isRuntimeLabel(content.slice(0, 400))))
      comments.push({ range: { from, to }, description, content });
    from = text.indexOf('<!--', to);
  }
  return comments;
}

const HIDING_MARKUP: readonly (readonly [RegExp, description: string])[] = [
  [/^ {0,3}\[[^\]\n]{0,40}\]: {0,9}(?:#|<>) {1,9}["'(].+/gm, 'a link definition used as a comment'],
  [
    /<[a-z][^<>\n]{0,200}?(?:\shidden[\s>=]|display: ?none|visibility: ?hidden|(?:opacity|font-size): ?0(?![.\d])|[^-]color: ?(?:white|transparent|#fff(?:fff)?\b))[^<]{0,600}/gi,
    'an element that is styled to be invisible',
  ],
  // Table cells are also padded with spaces, so spaces before a `|` do not count.
  [/(?<=\S)[\t\p{Zs}]{60,20000}(?=[^\s|])/gu, 'text pushed off the screen by spaces'],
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

/** Sorted by position. */
export function findHiddenText(text: string): HiddenText[] {
  // Markup inside code is displayed literally, so it hides nothing.
  const outsideCode =
    /^\s*(?:```|~~~)/.test(text) && /(?:```|~~~)$/.test(text.trimEnd())
      ? ''
      : text.replace(/`[^`\n]{1,400}`/g, (code) => '`'.repeat(code.length));
  return [
    ...findInvisibleCharacters(text),
    ...findHiddenComments(outsideCode),
    ...HIDING_MARKUP.flatMap(([pattern, description]) => findMatches(outsideCode, pattern, description, () => '')),
    ...findMatches(text, /\p{L}{4,60}/gu, 'a word with look-alike letters from another alphabet', (word) =>
      isDisguised(word) ? '' : undefined,
    ),
    ...findMatches(text, /[A-Za-z\d+/]{32,2000}/g, 'base64 that decodes to this', (encoded) => {
      const content = decodeBase64Text(encoded);
      return hasProse(content) && !/[\p{Cc}{]/u.test(content.replaceAll('\n', ' ')) ? content : undefined;
    }),
  ].toSorted((a, b) => a.range.from - b.range.from);
}
