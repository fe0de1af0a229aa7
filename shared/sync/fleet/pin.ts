import { z } from 'zod';
import { SESSION_KINDS } from '../../base/sessions.ts';

const nonBlankText = z.string().refine((text) => text.trim() !== '', 'a pin cannot be blank.');

const sessions = z.array(z.enum(SESSION_KINDS)).min(1);
const locationFields = { file: z.string().min(1), text: nonBlankText.optional(), section: nonBlankText.optional() };
const hasTextOrSection = ({ text, section }: { text?: string; section?: string }): boolean =>
  (text === undefined) !== (section === undefined);
const TEXT_OR_SECTION_MESSAGE = 'a pin needs either "text" or "section", and not both.';

/** A line or section that must reach the prompt: the line that contains `text`, or the section titled `section`. */
export const pinSchema = z
  .strictObject({ ...locationFields, sessions: sessions.default(['main']) })
  .refine(hasTextOrSection, TEXT_OR_SECTION_MESSAGE);
/** A pin as a command's input. It has no default sessions, because the command must know whether any were given. */
export const pinInputSchema = z
  .strictObject({ ...locationFields, sessions: sessions.optional() })
  .refine(hasTextOrSection, TEXT_OR_SECTION_MESSAGE);
export type Pin = z.infer<typeof pinSchema>;

export const formatPin = ({ text, section }: Pin): string =>
  text === undefined ? `section “${section}”` : `“${text}”`;
