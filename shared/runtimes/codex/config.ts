// Reads the settings that affect the boot from one config.toml.
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { splitBom } from '../../base/text/lines.ts';
import { RAW_BYTE } from '../../base/text/raw-bytes.ts';
import type { Host } from '../common/boot/host.ts';
import { badConfig, configText, shaped } from '../common/coding/config-file.ts';
import { TITLE } from './names.ts';

const not = (key: string, kind: string): string => `sets ${key} to something other than ${kind}`;
const flag = (key: string): z.ZodOptional<z.ZodBoolean> => z.boolean(not(key, 'true or false')).optional();
const names = (key: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string(not(key, 'a list of names')), not(key, 'a list of names')).optional();

const NOT_A_SIZE = not('project_doc_max_bytes', 'a whole number, 0 or more');
const trustLevel = z.enum(['trusted', 'untrusted'], not('a trust_level', '"trusted" or "untrusted"'));

const projectShape = z.object({
  project_doc_max_bytes: z.bigint(NOT_A_SIZE).nonnegative(NOT_A_SIZE).optional(),
  project_doc_fallback_filenames: names('project_doc_fallback_filenames'),
  project_root_markers: names('project_root_markers'),
  developer_instructions: z.string(not('developer_instructions', 'a string')).optional(),
  features: z
    .object(
      { memories: flag('features.memories'), memory_tool: flag('features.memory_tool') },
      not('features', 'a table'),
    )
    .optional(),
  memories: z
    .object(
      {
        use_memories: flag('memories.use_memories'),
        version: z.enum(['v1', 'v2'], not('memories.version', '"v1" or "v2"')).optional(),
      },
      not('memories', 'a table'),
    )
    .optional(),
  projects: z
    .record(
      z.string(),
      z.object({ trust_level: trustLevel.optional() }, not('a project', 'a table')),
      not('projects', 'a table'),
    )
    .optional(),
});
const userShape = projectShape.extend({
  profile: z.never('sets profile, which is now chosen only with --profile').optional(),
});

export type Config = z.infer<typeof projectShape> & { readonly file: string };

function parsed(file: string, text: string): unknown {
  if (RAW_BYTE.test(text)) throw badConfig(TITLE, file, 'is not saved as UTF-8');
  try {
    // Codex rejects 5.0 where it expects 5. Parsing integers as bigints keeps the two distinct.
    return parse(splitBom(text)[1], { integersAsBigInt: true });
  } catch (error) {
    const where = error instanceof TomlError ? ` on line ${error.line}, column ${error.column}` : '';
    throw badConfig(TITLE, file, `does not parse as TOML${where}`);
  }
}

/** Empty if there is no such file. */
export function readConfig(host: Host, file: string, owner: 'user' | 'project'): Config[] {
  const text = configText(host, TITLE, file);
  if (text === undefined) return [];
  return [{ ...shaped(owner === 'user' ? userShape : projectShape, parsed(file, text), TITLE, file), file }];
}
