// Chooses CSS classes for the parts of a source line. It only affects styling, so it does not need to be exact.
import type { TextRange } from '../../shared/base/text/lines.ts';
import { getHeadingLevel } from '../../shared/base/text/markdown.ts';

export interface StyledRange extends TextRange {
  readonly className: string;
}

const LEADING_MARKER = /^\s*(?:#{1,6}(?=\s|$)|(?:>\s?)+|(?:[-*+]|\d+[.)])(?=\s)(?: \[[ xX]\])?|[-*_]{3,}\s*$)/;
const INLINE_SYNTAX =
  /(?<code>`[^`]+`)|(?<comment><!--.*?(?:-->|$))|(?<strong>\*\*[^*]+\*\*)|(?<emphasis>(?<![\w*])[*_](?=\S)[^*_]+[*_](?![\w*]))|(?<link>\[[^[\]]+\]\([^()\s]+\)|https?:\/\/[^\s<>)]+)/g;
const MARKER_WIDTH: Readonly<Record<string, number>> = { code: 1, strong: 2, emphasis: 1 };
/** Longer lines are data, not prose. */
const MAX_STYLED_LENGTH = 5_000;

export function getLineClass(text: string, fenced: boolean): string {
  if (fenced) return 'md-fenced';
  const level = getHeadingLevel(text);
  return level ? `md-heading level-${level}` : text.startsWith('|') ? 'md-table' : '';
}

/** The lines that start inside a comment which an earlier line opened. */
export function findCommentedLines(lines: readonly string[]): Set<number> {
  const inside = new Set<number>();
  let open = false;
  lines.forEach((text, at) => {
    if (open) inside.add(at);
    open = (open || text.startsWith('<!--')) && !text.includes('-->');
  });
  return inside;
}

export function getInlineStyles(text: string): StyledRange[] {
  const lead = LEADING_MARKER.exec(text)?.[0].length ?? 0;
  const styles: StyledRange[] = lead > 0 ? [{ from: 0, to: lead, className: 'md-marker' }] : [];
  for (const match of text.length > MAX_STYLED_LENGTH ? [] : text.slice(lead).matchAll(INLINE_SYNTAX)) {
    const kind = Object.entries(match.groups ?? {}).find(([, value]) => value)?.[0] ?? '';
    const [from, to, width = 0] = [lead + match.index, lead + match.index + match[0].length, MARKER_WIDTH[kind]];
    const marker = kind === 'code' ? 'md-marker md-code' : 'md-marker';
    styles.push(
      { from, to: from + width, className: marker },
      { from: from + width, to: to - width, className: `md-${kind}` },
      { from: to - width, to, className: marker },
    );
  }
  return styles.filter(({ from, to }) => to > from);
}

/** Characters that a browser would hide or change: control characters except tab, and bytes that are not UTF-8. */
// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
export const RAW_CHARACTER = /([\u0000-\u0008\u000b-\u001f\u007f\p{Surrogate}])/u;

export function formatRawCharacter(code: number): string {
  const byte = code >= 0xdc80 && code <= 0xdcff ? code - 0xdc00 : code;
  return { 0: 'NUL', 13: 'CR' }[code] ?? `\\x${byte.toString(16).toUpperCase().padStart(2, '0')}`;
}
