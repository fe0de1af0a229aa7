// Finds the context files of installed extensions.
import { isAbsolute } from 'pathe';
import { z } from 'zod';
import { join, resolve } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { createConfigError } from '../common/coding/config-file.ts';
import { readOptionalJson } from './config.ts';
import { DEFAULT_FILE_NAME, TITLE } from './names.ts';

const MANIFEST = 'gemini-extension.json';

const installSchema = z.object({ type: z.string().optional(), source: z.string().optional() });
const enablementSchema = z.record(z.string(), z.object({ overrides: z.array(z.string()) }));
const manifestSchema = z.object({
  name: z.string().regex(/^[a-z0-9-]+$/i),
  version: z.unknown().refine(Boolean),
  contextFileName: z.unknown().optional(),
});

/** A `*` matches any text, and makes a `/` before it optional. */
function matchesOverride(override: string, path: string): boolean {
  const pattern = override.replace(/(\/?)\*|\W/g, (match, slash: string | undefined) =>
    slash === undefined ? `\\${match}` : `(?:${slash}.*)?`,
  );
  return new RegExp(`^${pattern}$`).test(path);
}

/** The last override that matches the folder decides. One that starts with `!` disables the extension. */
function isEnabled(overrides: readonly string[], cwd: string): boolean {
  const path = join('/', cwd, '/');
  return !overrides.findLast((override) => matchesOverride(override.replace(/^!/, ''), path))?.startsWith('!');
}

const getContextFileNames = (configuredNames: unknown): string[] =>
  [configuredNames || DEFAULT_FILE_NAME]
    .flat()
    .flatMap((name) => (typeof name === 'string' ? [name.replace(/\$\{(?:\/|pathSeparator)\}/g, '/')] : []))
    .filter((name) => name.trim() !== '' && !isAbsolute(name) && !name.includes('..'));

export function listExtensionFiles(host: Host, home: string, blocksGit: boolean): string[] {
  const store = join(home, 'extensions');
  const enablement = readOptionalJson(host, join(store, 'extension-enablement.json'), enablementSchema) ?? {};
  const names = new Set<string>();
  return host.list(store).flatMap((entry) => {
    const { type, source } =
      readOptionalJson(host, join(store, entry, '.gemini-extension-install.json'), installSchema) ?? {};
    if (entry.endsWith('.lock') || (blocksGit && (type === 'git' || type === 'github-release'))) return [];
    const folder = type === 'link' && source ? resolve(host.cwd, source) : join(store, entry);
    const manifest = readOptionalJson(host, join(folder, MANIFEST), manifestSchema);
    if (!manifest) return [];
    if (names.has(manifest.name))
      throw createConfigError(TITLE, join(folder, MANIFEST), 'has the same name as another extension');
    names.add(manifest.name);
    if (!isEnabled(enablement[manifest.name]?.overrides ?? [], host.cwd)) return [];
    return getContextFileNames(manifest.contextFileName).map((name) => join(folder, name));
  });
}
