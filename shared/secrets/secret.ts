import { z } from 'zod';
import { unite, type Range } from '../text/lines.ts';

/** Something in a text that looks like a credential. */
export interface Finding extends Range {
  /** As in "it holds a Telegram bot token". */
  readonly kind: string;
  readonly value: string;
}

/** All that is told of a secret. Its id is what marks it as a false alarm. */
export const secretSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number().int().nonnegative(),
  kind: z.string(),
});
export type Secret = z.infer<typeof secretSchema>;

export const MASK = '[secret masked]';

export const masked = (text: string, findings: readonly Range[]): string =>
  unite(findings).reduceRight((sofar, { from, to }) => sofar.slice(0, from) + MASK + sofar.slice(to), text);

/** Line 0 stands for the file's name. */
export const secretNote = ({ path, line, kind }: Secret): string =>
  `${line === 0 ? `The name of ${path}` : `${path}, line ${line},`} holds what looks like ${kind}.`;

export const withheldNote = (secret: Secret): string =>
  `${secretNote(secret)} That file’s edits stay on the agent’s machine until it is gone. Replace the secret if it was real.`;
