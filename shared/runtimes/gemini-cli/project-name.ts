// The name under which Gemini keeps a project's own files. Projects whose folders share a name are numbered.
import { z } from 'zod';
import { basename, hasDrive, join, resolve } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { readOptionalJson } from './config.ts';

const STORES = ['tmp', 'history'];
const registrySchema = z.object({ projects: z.record(z.string(), z.string().regex(/^[a-z0-9-]+$/)) });

export const getGeminiProjectSlug = (folder: string): string =>
  basename(folder)
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-') ?? 'project';

export const getGeminiMemoryFolder = (home: string, name: string): string => join(home, 'tmp', name, 'memory');

/** The name that the folder has, or else the one that it would get when Gemini CLI next starts. */
export function findGeminiProjectName(host: Host, home: string): string {
  const isCwd = (path: string): boolean =>
    hasDrive(host.cwd) ? resolve(path).toLowerCase() === host.cwd.toLowerCase() : resolve(host.cwd, path) === host.cwd;
  const readOwner = (store: string, name: string): string | undefined =>
    host.read(join(home, store, name, '.project_root'))?.trim();
  const isUnclaimed = (name: string): boolean => STORES.every((store) => isCwd(readOwner(store, name) ?? host.cwd));

  const registryEntries = Object.entries(
    readOptionalJson(host, join(home, 'projects.json'), registrySchema)?.projects ?? {},
  );
  const registeredName = registryEntries.find(([path]) => isCwd(path))?.[1];
  if (registeredName !== undefined && isUnclaimed(registeredName)) return registeredName;

  for (const store of STORES) {
    const claimedName = host
      .list(join(home, store))
      .toSorted()
      .find((name) => {
        const owner = readOwner(store, name);
        return owner !== undefined && isCwd(owner) && isUnclaimed(name);
      });
    if (claimedName !== undefined) return claimedName;
  }

  const usedNames = new Set(registryEntries.flatMap(([path, name]) => (isCwd(path) ? [] : [name])));
  for (let clashes = 0; ; clashes++) {
    const name = getGeminiProjectSlug(host.cwd) + (clashes === 0 ? '' : `-${clashes}`);
    if (!usedNames.has(name) && isUnclaimed(name)) return name;
  }
}
