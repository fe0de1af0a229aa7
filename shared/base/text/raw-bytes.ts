// Files are kept in memory as strings. A byte that is not valid UTF-8 becomes the lone surrogate U+DC00 + byte. Valid
// UTF-8 never decodes to a lone surrogate, so the mapping is exact in both directions.

const SURROGATE_OFFSET = 0xdc00;
export const RAW_BYTE = /[\udc80-\udcff]/u;

export const encodeRawByte = (byte: number): string => String.fromCharCode(SURROGATE_OFFSET + byte);
export const decodeRawByte = (surrogate: string): number => surrogate.charCodeAt(0) - SURROGATE_OFFSET;

// A decoder writes one U+FFFD for an incomplete sequence, and one for each other invalid byte.
const BROKEN_SEQUENCE = new RegExp(
  [
    '\\udce0[\\udca0-\\udcbf]',
    '\\udced[\\udc80-\\udc9f]',
    '[\\udce1-\\udcec\\udcee\\udcef][\\udc80-\\udcbf]',
    '(?:\\udcf0[\\udc90-\\udcbf]|[\\udcf1-\\udcf3][\\udc80-\\udcbf]|\\udcf4[\\udc80-\\udc8f])[\\udc80-\\udcbf]?',
    RAW_BYTE.source,
  ].join('|'),
  'gu',
);

/** The text as a runtime sees it: with U+FFFD for invalid bytes, as an ordinary UTF-8 decoder writes. */
export const replaceRawBytes = (text: string): string =>
  RAW_BYTE.test(text) ? text.replace(BROKEN_SEQUENCE, '\ufffd') : text;

/** The size of the text on disk, in bytes. */
export function utf8Length(text: string): number {
  let bytes = text.length;
  // Most text is ASCII, which a regular expression skips much faster than a loop.
  for (const [run] of text.matchAll(/[\x80-\uffff]+/g)) {
    for (let at = 0; at < run.length; at++) {
      const code = run.codePointAt(at) ?? 0;
      if (code > 0xffff) at++;
      if (code < SURROGATE_OFFSET + 0x80 || code > SURROGATE_OFFSET + 0xff) bytes += code < 0x800 ? 1 : 2;
    }
  }
  return bytes;
}
