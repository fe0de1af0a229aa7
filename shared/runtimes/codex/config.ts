// Reads the settings that affect the boot from one config.toml.
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { splitBom } from '../../base/text/lines.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { createConfigError, readConfigText, validateConfig } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const describeWrongType = (key: string, kind: string): string => `sets ${key} to something other than ${kind}`;
const optionalFlag = (key: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean(describeWrongType(key, 'true or false')).optional();
const optionalNames = (key: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string(describeWrongType(key, 'a list of names')), describeWrongType(key, 'a list of names')).optional();

const NOT_A_SIZE = describeWrongType('project_doc_max_bytes', 'a whole number, 0 or more');
const trustLevelSchema = z.enum(
  ['trusted', 'untrusted'],
  describeWrongType('a trust_level', '"trusted" or "untrusted"'),
);

const projectConfigSchema = z.object({
  project_doc_max_bytes: z.bigint(NOT_A_SIZE).nonnegative(NOT_A_SIZE).optional(),
  project_doc_fallback_filenames: optionalNames('project_doc_fallback_filenames'),
  project_root_markers: optionalNames('project_root_markers'),
  developer_instructions: z.string(describeWrongType('developer_instructions', 'a string')).optional(),
  features: z
    .object(
      { memories: optionalFlag('features.memories'), memory_tool: optionalFlag('features.memory_tool') },
      describeWrongType('features', 'a table'),
    )
    .optional(),
  memories: z
    .object(
      {
        use_memories: optionalFlag('memories.use_memories'),
        version: z.enum(['v1', 'v2'], describeWrongType('memories.version', '"v1" or "v2"')).optional(),
      },
      describeWrongType('memories', 'a table'),
    )
    .optional(),
  projects: z
    .record(
      z.string(),
      z.object({ trust_level: trustLevelSchema.optional() }, describeWrongType('a project', 'a table')),
      describeWrongType('projects', 'a table'),
    )
    .optional(),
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
  return [
    {
      ...validateConfig(owner === 'user' ? userConfigSchema : projectConfigSchema, parseToml(file, text), TITLE, file),
      file,
    },
  ];
}
