import { z } from 'zod';
import { SESSION_KINDS } from '../../base/sessions.ts';

const nonBlankText = z.string().refine((text) => text.trim() !== '', 'a pin cannot be blank.');

const sessions = z.array(z.enum(SESSION_KINDS)).min(1);

/** A pin as a command's input. It has no default sessions, because the command must know whether any were given. */
export const pinInputSchema = z
  .strictObject({
    file: z.string().min(1),
    text: nonBlankText.optional(),
    section: nonBlankText.optional(),
    sessions: sessions.optional(),
  })
  .refine(
    ({ text, section }) => (text === undefined) !== (section === undefined),
    'a pin needs either "text" or "section", and not both.',
  );

/** A line or section that must reach the prompt: the line that contains `text`, or the section titled `section`. */
export const pinSchema = pinInputSchema.safeExtend({ sessions: sessions.default(['main']) });
export type Pin = z.infer<typeof pinSchema>;

export const formatPin = ({ text, section }: Pin): string =>
  text === undefined ? `section “${section}”` : `“${text}”`;
