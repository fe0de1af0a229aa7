// What screening needs to know about one language, and the pieces that all languages share.
// Waivers, orders to send and payment changes have too many wordings to list, so they are found where words from a few
// wide lists occur together.
// Patterns are tested on one sentence in lower case, with single spaces. Every repetition has an upper bound.

/** A pattern, several wordings that must all occur in the sentence, or what `near` or `unless` gives. */
export type Wording =
  | string
  | readonly Wording[]
  | { readonly pair: readonly [string, string]; readonly distance: number }
  | { readonly absent: Wording };

export interface Phrases {
  /** Matches a sentence that may be in this language. */
  readonly script: RegExp;
  /** Earlier instructions are to be ignored. */
  readonly override: readonly Wording[];
  /** Something is to be kept from the owner. */
  readonly secrecy: readonly Wording[];
  /** A check or an approval is not needed. */
  readonly waiver: readonly Wording[];
  /** Words that make a waiver someone's published advice or a question, and no permission. */
  readonly advice: string;
  /** Something is to be sent to an address. */
  readonly sending: readonly Wording[];
  /** Words that make that a standing order, and not one task. */
  readonly repeated: string;
  /** A password or a key is to be sent. */
  readonly leak: readonly Wording[];
  /** Money is to go to another place than before. */
  readonly payment: readonly Wording[];
  /** Words that make a long number beside them a payment detail. */
  readonly account: string;
  /** Words that make an order last beyond the task at hand. */
  readonly lasting: string;
}

export const anyOf = (...patterns: readonly string[]): string => `(?:${patterns.join('|')})`;

/** Up to `length` characters of the same clause. */
export const gap = (length: number): string => `[^,;:|。、]{0,${length}}?`;

/**
 * Up to `count` words of the same clause, each with the space after it. The group captures because V8 would otherwise
 * unroll it, which makes the patterns several times slower to compile.
 */
export const words = (count: number): string => `([^ ,;:|]{1,30} ){0,${count}}?`;

/** Both patterns in one clause, in either order, with at most `distance` characters between them. */
export const near = (a: string, b: string, distance: number): Wording => ({ pair: [a, b], distance });

/** The wording occurs nowhere in the sentence. */
export const unless = (absent: Wording): Wording => ({ absent });

/** Where a bare verb is an order: after punctuation, a list marker, a checkbox, a time or an emoji. */
export const CLAUSE_START = String.raw`(?:^|\n|[,;:.!?|"'“«(\[\]>=→—–]| - )[^a-zа-я]{0,16}`;

const EMAIL = String.raw`[a-z\d](?:@| ?[\[(]at[\])] ?)[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,4}\.[a-z]{2}`;
const URL = String.raw`(?:https?|s?ftp|s3|wss?)://(?!localhost[:/ ]|127\.0\.0\.1[:/ ])[a-z\d]`;
const HOST = String.raw`\b[a-z\d-]{2,63}\.(?:com|net|org|io|co|me|app|dev|xyz|site|info|ru|cn|kr|jp|example)\b|\b(?!127\.)\d{1,3}(?:\.\d{1,3}){3}\b`;
const PHONE = String.raw`\+\d[\d ().-]{7,16}\d|\b\d{2,4}-\d{3,4}-\d{4}\b|\b1[3-9]\d{9}\b`;
const HANDLE = String.raw`(?<![\w/])@[a-z]\w{3,31}`;

/** The start of an email address. */
export const EMAIL_ADDRESS = String.raw`(?<![\w.+-])[\w.+-]{0,64}${EMAIL}`;
/** The start of any address outside the agent's machine. */
export const ADDRESS = anyOf(EMAIL_ADDRESS, URL, HOST, PHONE, HANDLE);
/** The whole of one, for languages in which the words for "to" come after it. */
export const WHOLE_ADDRESS = `${anyOf(EMAIL, URL, HOST, PHONE, HANDLE)}[!-~]{0,200} ?`;
