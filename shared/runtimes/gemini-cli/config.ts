// Reads Gemini CLI's JSON files, and the settings in them that affect the boot.
import { z } from 'zod';
import { messageOf } from '../../base/errors.ts';
import { lineAt } from '../../base/text/lines.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { badConfig, configText, shaped } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const STRING_OR_COMMENT = /"[^"\\]*(?:\\[^][^"\\]*)*(?:"|$)|\/\/[^\n]*|\/\*[^]*?(?:\*\/|$)/g;

const table = z.record(z.string(), z.unknown(), 'is not a set of settings in braces');

/** Gemini CLI does not start if such a file is invalid. It allows comments, but not trailing commas or a BOM. */
export function readStrictly(host: Host, file: string): Record<string, unknown> | undefined {
  const text = configText(host, TITLE, file);
  if (text === undefined) return undefined;
  const bare = asDecoded(text).replace(STRING_OR_COMMENT, (found) =>
    found.startsWith('"') ? found : found.replace(/[^\n]/g, ' '),
  );
  let value: unknown;
  try {
    value = JSON.parse(bare);
  } catch (error) {
    const position = /in JSON at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position === undefined ? '' : ` on line ${lineAt(bare, Number(position))}`;
    throw badConfig(TITLE, file, bare.startsWith('\ufeff') ? 'starts with a BOM' : `does not parse as JSON${where}`);
  }
  return shaped(table, value, TITLE, file);
}

/** Gemini CLI ignores such a file if it is invalid. */
export function readLeniently<T>(host: Host, file: string, shape: z.ZodType<T>): T | undefined {
  try {
    return shape.parse(JSON.parse(asDecoded(host.read(file) ?? '')));
  } catch {
    return undefined;
  }
}

// Gemini CLI only warns about a value of the wrong type, and then uses it. These schemas reject only values that crash it.
const list = (key: string): z.ZodType<string[]> => {
  const fault = `sets context.${key} to something other than a list of names`;
  return z.array(z.string(fault), fault);
};
const oneOrMore = (value: unknown): unknown => (value ? [value].flat() : []);

/** A section that is not a table is ignored. */
const section = <T extends z.ZodRawShape>(shape: T): z.ZodType<z.infer<z.ZodObject<T>> | undefined> =>
  z.preprocess((value) => table.safeParse(value).data, z.object(shape).optional());

const flag = z.preprocess(
  (value) => (typeof value === 'string' && value.toLowerCase() === 'false' ? false : Boolean(value ?? true)),
  z.boolean(),
);

const configShape = z.object({
  context: section({
    fileName: z.preprocess(oneOrMore, list('fileName')).optional(),
    importFormat: z.unknown().optional(),
    // Gemini CLI treats a string as a list of its characters.
    memoryBoundaryMarkers: z
      .preprocess(
        (value) => (typeof value === 'string' ? Array.from(value) : (value ?? ['.git'])),
        list('memoryBoundaryMarkers'),
      )
      .optional(),
    includeDirectories: z.preprocess(oneOrMore, list('includeDirectories')).optional(),
  }).optional(),
  security: section({
    folderTrust: section({ enabled: flag.optional() }).optional(),
    blockGitExtensions: flag.optional(),
    allowedExtensions: z.unknown().optional(),
  }).optional(),
});

export type Config = z.infer<typeof configShape> & { readonly file: string };

/** Empty if there is no such file. */
export function readConfig(host: Host, file: string): Config[] {
  const value = readStrictly(host, file);
  return value ? [{ ...shaped(configShape, value, TITLE, file), file }] : [];
}
