import { z } from 'zod';
import { SESSIONS } from '../../base/sessions.ts';

const words = z.string().refine((text) => text.trim() !== '', 'a pin cannot be blank.');

const sessions = z.array(z.enum(SESSIONS)).min(1);
const place = { file: z.string().min(1), text: words.optional(), section: words.optional() };
const namesOne = ({ text, section }: { text?: string; section?: string }): boolean =>
  (text === undefined) !== (section === undefined);
const NAME_ONE = 'a pin needs either "text" or "section", and not both.';

/** A line or section that must reach the prompt: the line that contains `text`, or the section titled `section`. */
export const pinSchema = z.strictObject({ ...place, sessions: sessions.default(['main']) }).refine(namesOne, NAME_ONE);
/** A pin as a command's input. It has no default sessions, because the command must know whether any were given. */
export const givenPinSchema = z.strictObject({ ...place, sessions: sessions.optional() }).refine(namesOne, NAME_ONE);
export type Pin = z.infer<typeof pinSchema>;

export const labelOf = ({ text, section }: Pin): string => (text === undefined ? `section “${section}”` : `“${text}”`);
