// Reads Gemini CLI's JSON files, and the settings in them that affect the boot.
import { z } from 'zod';
import { getErrorMessage } from '../../base/errors.ts';
import { getLineNumber } from '../../base/text/lines.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { createConfigError, readConfigText, validateConfig } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const STRING_OR_COMMENT = /"[^"\\]*(?:\\[^][^"\\]*)*(?:"|$)|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)/g;

const tableSchema = z.record(z.string(), z.unknown(), 'is not a JSON object');

/** For a file that stops Gemini CLI from starting if it is invalid. Comments are allowed, but not trailing commas or a BOM. */
export function readRequiredJson(host: Host, file: string): Record<string, unknown> | undefined {
  const text = readConfigText(host, TITLE, file);
  if (text === undefined) return undefined;
  const json = replaceRawBytes(text).replace(STRING_OR_COMMENT, (match) =>
    match.startsWith('"') ? match : match.replace(/[^\n]/g, ' '),
  );
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    const position = /in JSON at position (\d+)/.exec(getErrorMessage(error))?.[1];
    const where = position === undefined ? '' : ` on line ${getLineNumber(json, Number(position))}`;
    const cause = json.startsWith('\ufeff') ? 'starts with a BOM' : `does not parse as JSON${where}`;
    throw createConfigError(TITLE, file, cause);
  }
  return validateConfig(tableSchema, value, TITLE, file);
}

/** For a file that Gemini CLI ignores if it is invalid. */
export function readOptionalJson<T>(host: Host, file: string, shape: z.ZodType<T>): T | undefined {
  try {
    return shape.parse(JSON.parse(replaceRawBytes(host.read(file) ?? '')));
  } catch {
    return undefined;
  }
}

// Gemini CLI only warns about a value of the wrong type, and then uses it. These schemas reject only values that crash it.
const nameListSchema = (key: string): z.ZodType<string[]> => {
  const problem = `sets context.${key} to something other than a list of names`;
  return z.array(z.string(problem), problem);
};
const toList = (value: unknown): unknown => (value ? [value].flat() : []);

/** Gemini CLI treats a string as a list of its characters. */
const toMarkers = (value: unknown): unknown => (typeof value === 'string' ? Array.from(value) : (value ?? ['.git']));

/** A section that is not a table is ignored. */
const sectionSchema = <T extends z.ZodRawShape>(shape: T): z.ZodType<z.infer<z.ZodObject<T>> | undefined> =>
  z.preprocess((value) => tableSchema.safeParse(value).data, z.object(shape).optional());

const flagSchema = z.preprocess(
  (value) => (typeof value === 'string' && value.toLowerCase() === 'false' ? false : Boolean(value ?? true)),
  z.boolean(),
);

const configSchema = z.object({
  context: sectionSchema({
    fileName: z.preprocess(toList, nameListSchema('fileName')).optional(),
    importFormat: z.unknown().optional(),
    memoryBoundaryMarkers: z.preprocess(toMarkers, nameListSchema('memoryBoundaryMarkers')).optional(),
    includeDirectories: z.preprocess(toList, nameListSchema('includeDirectories')).optional(),
  }).optional(),
  security: sectionSchema({
    folderTrust: sectionSchema({ enabled: flagSchema.optional() }).optional(),
    blockGitExtensions: flagSchema.optional(),
    allowedExtensions: z.unknown().optional(),
  }).optional(),
});

export type GeminiConfig = z.infer<typeof configSchema> & { readonly file: string };

/** Empty if there is no such file. */
export function readGeminiConfig(host: Host, file: string): GeminiConfig[] {
  const value = readRequiredJson(host, file);
  return value ? [{ ...validateConfig(configSchema, value, TITLE, file), file }] : [];
}
