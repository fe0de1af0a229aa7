import { z } from 'zod';
import { SESSIONS } from '../boot/boot.ts';

const words = z.string().refine((text) => text.trim() !== '', 'a pin cannot be blank.');

/** A line or section that must survive the boot: the line that holds `text`, or the section titled `section`. */
export const pinSchema = z
  .strictObject({
    file: z.string().min(1),
    text: words.optional(),
    section: words.optional(),
    sessions: z.array(z.enum(SESSIONS)).min(1).default(['main']),
  })
  .refine(
    ({ text, section }) => (text === undefined) !== (section === undefined),
    'a pin needs either "text" or "section", and not both.',
  );
export type Pin = z.infer<typeof pinSchema>;

export const labelOf = ({ text, section }: Pin): string => (text === undefined ? `section “${section}”` : `“${text}”`);
