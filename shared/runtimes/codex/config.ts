// Reads the settings that affect the boot from one config.toml.
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { splitBom } from '../../base/text/lines.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { createConfigError, readConfigText, validateConfig } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const wrongType = (key: string, kind: string): string => `sets ${key} to something other than ${kind}`;
const optionalFlag = (key: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean(wrongType(key, 'true or false')).optional();
const optionalNames = (key: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string(wrongType(key, 'a list of names')), wrongType(key, 'a list of names')).optional();
const table = <Shape extends z.ZodRawShape>(key: string, shape: Shape): z.ZodObject<Shape> =>
  z.object(shape, wrongType(key, 'a table'));

const NOT_A_SIZE = wrongType('project_doc_max_bytes', 'a whole number, 0 or more');
const projectSchema = table('a project', {
  trust_level: z.enum(['trusted', 'untrusted'], wrongType('a trust_level', '"trusted" or "untrusted"')).optional(),
});

const projectConfigSchema = z.object({
  project_doc_max_bytes: z.bigint(NOT_A_SIZE).nonnegative(NOT_A_SIZE).optional(),
  project_doc_fallback_filenames: optionalNames('project_doc_fallback_filenames'),
  project_root_markers: optionalNames('project_root_markers'),
  developer_instructions: z.string(wrongType('developer_instructions', 'a string')).optional(),
  features: table('features', {
    memories: optionalFlag('features.memories'),
    memory_tool: optionalFlag('features.memory_tool'),
  }).optional(),
  memories: table('memories', {
    use_memories: optionalFlag('memories.use_memories'),
    version: z.enum(['v1', 'v2'], wrongType('memories.version', '"v1" or "v2"')).optional(),
  }).optional(),
  projects: z.record(z.string(), projectSchema, wrongType('projects', 'a table')).optional(),
});
const userConfigSchema = projectConfigSchema.extend({
  profile: z.never('sets profile, which Codex now accepts only as --profile').optional(),
});

export type CodexConfig = z.infer<typeof projectConfigSchema> & { readonly file: string };

function parseToml(file: string, text: string): unknown {
  if (RAW_BYTE.test(text)) throw createConfigError(TITLE, file, 'is not saved as UTF-8');
  try {
    // Codex rejects 5.0 where it expects 5. Parsing integers as bigints keeps the two distinct.
    return parse(splitBom(text)[1], { integersAsBigInt: true });
  } catch (error) {
    const where = error instanceof TomlError ? ` on line ${error.line}, column ${error.column}` : '';
    throw createConfigError(TITLE, file, `does not parse as TOML${where}`);
  }
}

/** Empty if there is no such file. */
export function readCodexConfig(host: Host, file: string, owner: 'user' | 'project'): CodexConfig[] {
  const text = readConfigText(host, TITLE, file);
  if (text === undefined) return [];
  const schema = owner === 'user' ? userConfigSchema : projectConfigSchema;
  return [{ ...validateConfig(schema, parseToml(file, text), TITLE, file), file }];
}
