import { z } from 'zod';
import { pathFault } from '../../base/paths/names.ts';
import { SIZE_UNITS } from '../common/boot/boot.ts';

const limit = z.number().int().positive().optional();
const file = z
  .string()
  .overwrite((path) => path.replace(/^\.\//, ''))
  .check(({ value, issues }) => {
    const fault = pathFault(value);
    if (fault) issues.push({ code: 'custom', input: value, message: `the path ${JSON.stringify(value)} ${fault}.` });
  });

export const isGlob = (path: string): boolean => /[*?[{]/.test(path);

/** How a runtime that Steward does not know boots, as the steward describes it in steward.yaml. */
export const descriptionSchema = z.strictObject({
  /** Paths or globs, in load order. */
  files: z
    .array(file)
    .min(1)
    .refine(([first = '']) => !isGlob(first), 'the first file carries the boot block, so it cannot be a pattern.'),
  unit: z.enum(SIZE_UNITS).default('characters'),
  fileLimit: limit,
  totalLimit: limit,
  /** The part of a file that is lost when it is over its limit. */
  cut: z.enum(['end', 'start', 'middle']).default('end'),
});

export const customSchema = descriptionSchema.extend({ name: z.string() });
export type Custom = z.infer<typeof customSchema>;
