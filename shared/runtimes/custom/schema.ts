import { z } from 'zod';
import { findPathProblem } from '../../base/paths/path-rules.ts';
import { SIZE_UNITS } from '../common/boot/boot.ts';

const optionalLimit = z.number().int().positive().optional();
const filePathSchema = z
  .string()
  .overwrite((path) => path.replace(/^\.\//, ''))
  .check(({ value, issues }) => {
    const problem = findPathProblem(value);
    if (problem)
      issues.push({ code: 'custom', input: value, message: `the path ${JSON.stringify(value)} ${problem}.` });
  });

export const isGlob = (path: string): boolean => /[*?[{]/.test(path);

/** The boot of a runtime that Steward does not support, as the steward describes it in steward.yaml. */
export const customProfileSchema = z.strictObject({
  /** Paths or globs, in load order. */
  files: z
    .array(filePathSchema)
    .min(1)
    .refine(([first = '']) => !isGlob(first), 'the first file contains the boot block, so it cannot be a pattern.'),
  unit: z.enum(SIZE_UNITS).default('characters'),
  fileLimit: optionalLimit,
  totalLimit: optionalLimit,
  /** The part of a file that is lost when it is over its limit. */
  cut: z.enum(['end', 'start', 'middle']).default('end'),
});

export const namedCustomProfileSchema = customProfileSchema.extend({ name: z.string() });
export type CustomProfileConfig = z.infer<typeof namedCustomProfileSchema>;
