// Formats a diff for people. The difference may be one invisible character in a very long line.
import { pluralize } from '../../base/text/format.ts';
import type { PromptHunk } from './compare.ts';

const MAX_LINES = 80;
const WIDTH = 160;
const LEADING_CONTEXT = 40;
const INVISIBLE = /[\p{C}\p{Default_Ignorable_Code_Point}]|[^\S ]| $/gu;

const escapeInvisible = (text: string): string =>
  text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

function findFirstDifference(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at += 1;
  return at;
}

function formatHunk({ previewLine, realLine, lines }: PromptHunk): string[] {
  const [removed, added] = ['-', '+'].map((sign) => lines.filter((line) => line.startsWith(sign)));
  const shown = lines.slice(0, MAX_LINES).map((line) => {
    const [sameSide, otherSide] = line.startsWith('-') ? [removed, added] : [added, removed];
    const text = line.slice(1);
    const counterpart = otherSide?.[sameSide?.indexOf(line) ?? -1]?.slice(1) ?? '';
    const from = text.length > WIDTH ? Math.max(0, findFirstDifference(text, counterpart) - LEADING_CONTEXT) : 0;
    const part = `${from > 0 ? '…' : ''}${text.slice(from, from + WIDTH)}${from + WIDTH < text.length ? '…' : ''}`;
    return `${line[0]} ${escapeInvisible(part)}`;
  });
  return [`@ line ${previewLine} of the preview, ${realLine} of the real prompt`, ...shown];
}

export function formatPromptDiff(hunks: readonly PromptHunk[]): string[] {
  const shown = hunks.flatMap(formatHunk).slice(0, MAX_LINES);
  const more = hunks.reduce((sum, { lines }) => sum + lines.length + 1, 0) - shown.length;
  return [
    '- only in the preview, + only in the real prompt',
    ...shown,
    ...(more > 0 ? [`… and ${pluralize(more, 'more line')}. --json has them all.`] : []),
  ];
}
