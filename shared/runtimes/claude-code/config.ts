// Reads Claude Code's JSON files. They contain credentials, so error messages must never quote them.
import { z } from 'zod';
import { splitBom } from '../../base/text/lines.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import type { FileTree } from '../common/boot/host.ts';

export const AGENTS_PLUGIN = 'cc-plugin-agents-md@builtin';

/** The folders of an administrator's policy on Linux, macOS and Windows. */
export const MANAGED_FOLDERS = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  'C:/Program Files/ClaudeCode',
];

export const NOT_JSON = 'is not valid JSON';

const settingsFileSchema = z.object({
  autoMemoryDirectory: z.string().optional(),
  autoMemoryEnabled: z.boolean().optional(),
  claudeMdExcludes: z.array(z.string()).optional(),
  enabledPlugins: z.record(z.string(), z.unknown()).optional(),
  env: z.record(z.string(), z.unknown()).optional(),
  pluginConfigs: z.record(z.string(), z.object({ options: z.record(z.string(), z.unknown()).optional() })).optional(),
});
export type ClaudeSettingsFile = z.infer<typeof settingsFileSchema>;

/** `problem` completes a sentence that starts with the file's name, such as "is not valid JSON". */
export type JsonReadResult<T> =
  { readonly value: T; readonly problem?: undefined } | { readonly value?: undefined; readonly problem: string };

export function readClaudeJson(tree: FileTree, path: string): JsonReadResult<unknown> {
  const text = tree.read(path);
  if (text === undefined) return { problem: 'is too large or cannot be read' };
  try {
    return { value: JSON.parse(splitBom(replaceRawBytes(text))[1].trim() || '{}') };
  } catch {
    return { problem: NOT_JSON };
  }
}

/** One value of the wrong type makes the runtime ignore the whole file. */
export function readClaudeSettings(tree: FileTree, path: string): JsonReadResult<ClaudeSettingsFile> {
  const { value, problem } = readClaudeJson(tree, path);
  if (problem !== undefined) return { problem };
  const { data, error } = settingsFileSchema.safeParse(value);
  if (data) return { value: data };
  const key = error.issues[0]?.path[0];
  return { problem: key === undefined ? 'is not a JSON object' : `has the wrong type for ${String(key)}` };
}
