// Finds the context files of installed extensions.
import { isAbsolute } from 'pathe';
import { z } from 'zod';
import { join, resolve } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { badConfig } from '../common/coding/config-file.ts';
import { readLeniently } from './config.ts';
import { TITLE, USUAL_NAME } from './names.ts';

const MANIFEST = 'gemini-extension.json';

const installShape = z.object({ type: z.string().optional(), source: z.string().optional() });
const enablementShape = z.record(z.string(), z.object({ overrides: z.array(z.string()) }));
const manifestShape = z.object({
  name: z.string().regex(/^[a-z0-9-]+$/i),
  version: z.unknown().refine(Boolean),
  contextFileName: z.unknown().optional(),
});

/** A `*` matches any text, and makes a `/` before it optional. */
function matches(rule: string, path: string): boolean {
  const pattern = rule.replace(/(\/?)\*|\W/g, (found, slash: string | undefined) =>
    slash === undefined ? `\\${found}` : `(?:${slash}.*)?`,
  );
  return new RegExp(`^${pattern}$`).test(path);
}

/** The last rule that covers the folder decides. */
function isOn(rules: readonly string[], cwd: string): boolean {
  const path = join('/', cwd, '/');
  return !rules.findLast((rule) => matches(rule.replace(/^!/, ''), path))?.startsWith('!');
}

const contextNames = (written: unknown): string[] =>
  [written || USUAL_NAME]
    .flat()
    .flatMap((name) => (typeof name === 'string' ? [name.replace(/\$\{(?:\/|pathSeparator)\}/g, '/')] : []))
    .filter((name) => name.trim() !== '' && !isAbsolute(name) && !name.includes('..'));

export function extensionFiles(host: Host, home: string, blocksGit: boolean): string[] {
  const store = join(home, 'extensions');
  const enablement = readLeniently(host, join(store, 'extension-enablement.json'), enablementShape) ?? {};
  const names = new Set<string>();
  return host.list(store).flatMap((entry) => {
    const { type, source } =
      readLeniently(host, join(store, entry, '.gemini-extension-install.json'), installShape) ?? {};
    if (entry.endsWith('.lock') || (blocksGit && (type === 'git' || type === 'github-release'))) return [];
    const folder = type === 'link' && source ? resolve(host.cwd, source) : join(store, entry);
    const manifest = readLeniently(host, join(folder, MANIFEST), manifestShape);
    if (!manifest) return [];
    if (names.has(manifest.name)) throw badConfig(TITLE, join(folder, MANIFEST), 'has the name of another extension');
    names.add(manifest.name);
    if (!isOn(enablement[manifest.name]?.overrides ?? [], host.cwd)) return [];
    return contextNames(manifest.contextFileName).map((name) => join(folder, name));
  });
}
