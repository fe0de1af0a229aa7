// Reads a runtime's config. Configs contain credentials, so error messages must never quote them.
import type { z } from 'zod';
import { StewardError, toProblem } from '../../../base/errors.ts';
import type { DetectedConfig, Host, RootFolders } from '../boot/host.ts';

export const createConfigError = (title: string, file: string, cause: string): StewardError =>
  new StewardError('invalid', `The config ${file} ${cause}.`, `Fix the file. ${title} cannot use it either.`);

/** Undefined if the file does not exist. If the user named this config, a missing file is an error. */
export function readConfigText(host: Host, title: string, file: string): string | undefined {
  const kind = host.stat(file)?.kind;
  if (kind !== 'file' && file === host.config) {
    const cause = kind ? 'is not a file' : 'does not exist';
    throw new StewardError('invalid', `The config ${file} ${cause}.`, `Give the path of ${title}’s config file.`);
  }
  if (!kind) return undefined;
  if (kind !== 'file') throw createConfigError(title, file, 'is not a file');
  const text = host.read(file);
  if (text === undefined)
    throw createConfigError(title, file, 'is too large, or you do not have permission to read it');
  return text;
}

/** Each error message in the schema must be able to follow the file's name in a sentence. */
export function validateConfig<T>(schema: z.ZodType<T>, value: unknown, title: string, file: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw createConfigError(title, file, result.error.issues[0]?.message ?? 'is not valid');
}

/** Still returns the roots if the config is invalid, so that sync can continue. */
export function detectConfigOrDefaults(roots: RootFolders, detect: () => DetectedConfig): DetectedConfig {
  try {
    return detect();
  } catch (error) {
    if (!(error instanceof StewardError)) throw error;
    return {
      roots,
      problem: toProblem(error),
      assumptions: [`The default settings are used, because of this error: ${error.message}`],
    };
  }
}

/** Later configs win. */
export const getSetting = <C, T>(configs: readonly C[], pick: (config: C) => T | undefined): T | undefined =>
  configs.map(pick).findLast((value) => value !== undefined);
