import fs from 'node:fs';
import { z } from 'zod';
import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { splitBom } from '../../../shared/base/text/lines.ts';
import { writeAtomically } from './atomic.ts';
import { ignoreNotFound, tryOrUndefined } from './errors.ts';
import { checkFormat, FORMAT } from './format.ts';

export const formatSchema = z.number().int().min(1).max(FORMAT);

const anyFormatSchema = z.object({ format: z.number() });

export const toJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Parses one of Steward's own records. `name` identifies it in errors. */
export function parseRecord<T>(schema: z.ZodType<T>, text: string, name: string): T {
  const createError = (cause: string): StewardError =>
    new StewardError(
      'invalid',
      `${name} is damaged: ${cause}`,
      'Restore it from a backup or from the fleet’s history.',
    );
  let value: unknown;
  try {
    value = JSON.parse(splitBom(text)[1]);
  } catch (error) {
    throw createError(getErrorMessage(error));
  }
  checkFormat(anyFormatSchema.safeParse(value).data?.format, name);
  const result = schema.safeParse(value);
  if (!result.success) throw createError(z.prettifyError(result.error).replace(/\s+/g, ' '));
  return result.data;
}

export const readRecord = <T>(schema: z.ZodType<T>, file: string): T | undefined =>
  ignoreNotFound(() => parseRecord(schema, fs.readFileSync(file, 'utf8'), file));

/** For records that can be rebuilt or are not essential: a damaged one counts as missing. */
export const tryReadRecord = <T>(schema: z.ZodType<T>, file: string): T | undefined =>
  tryOrUndefined(() => readRecord(schema, file));

export const writeRecord = (file: string, value: object, mode?: number): void =>
  writeAtomically(file, toJson({ format: FORMAT, ...value }), mode);

/** Writes the record only if it has changed. Undefined deletes the file. */
export function updateRecord(file: string, value: object | undefined, mode?: number): void {
  const current = tryOrUndefined(() => fs.readFileSync(file, 'utf8'));
  if (value === undefined) {
    if (current !== undefined) fs.rmSync(file, { force: true });
  } else if (current !== toJson({ format: FORMAT, ...value })) writeRecord(file, value, mode);
}
