import { z } from 'zod';
import { joinLines, mergeRanges, splitLines, type TextRange } from '../../base/text/lines.ts';

/** Something in a text that looks like a credential. */
export interface SecretMatch extends TextRange {
  /** A phrase for messages, such as "a Telegram bot token". */
  readonly kind: string;
  readonly value: string;
}

/** What is reported about a secret, which is never its value. The id is used to mark it as a false alarm. */
export const reportedSecretSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number().int().nonnegative(),
  kind: z.string(),
});
export type ReportedSecret = z.infer<typeof reportedSecretSchema>;

export const MASK = '[secret masked]';

/** In a synced file, each mask is followed by an id, so that the machine can restore the right secret. */
export const formatMask = (id: string): string => `${MASK}#${id}`;
export const MASK_PATTERN = /\[secret masked\]#[\da-f]{12}/g;

/** A short or simple password can also be an ordinary word, so it is masked only where it is labelled as a password. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && /[^a-z]/i.test(value));

export function findOccurrences(value: string, text: string): TextRange[] {
  const ranges: TextRange[] = [];
  for (let from = text.indexOf(value); from !== -1; from = text.indexOf(value, from + value.length))
    ranges.push({ from, to: from + value.length });
  return ranges;
}

export function removeLinesInRanges(text: string, ranges: readonly TextRange[]): string {
  let end = 0;
  return joinLines(
    splitLines(text).filter((line) => {
      const start = end;
      end += line.text.length + line.ending.length;
      return !ranges.some(({ from, to }) => from < end && to > start);
    }),
  );
}

export const maskRanges = (text: string, secrets: readonly TextRange[]): string =>
  mergeRanges(secrets).reduceRight((result, { from, to }) => result.slice(0, from) + MASK + result.slice(to), text);

/** Line 0 means that the secret is in the file's name. */
export const describeSecret = ({ path, line, kind }: ReportedSecret): string =>
  `${line === 0 ? `The name of ${path}` : `${path}, line ${line},`} contains what looks like ${kind}.`;

export const describeWithheldSecret = (secret: ReportedSecret): string =>
  `${describeSecret(secret)} ${
    secret.line === 0
      ? 'That file stays on the agent’s machine until it is renamed.'
      : 'It stays on the agent’s machine, and is masked in the synced file. Remove it on the machine, or reject its change if one is in the inbox.'
  } Replace the secret if it was real.`;
