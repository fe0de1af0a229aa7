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
  const isHere = (path: string): boolean =>
    hasDrive(host.cwd) ? resolve(path).toLowerCase() === host.cwd.toLowerCase() : resolve(host.cwd, path) === host.cwd;
  const readOwner = (store: string, name: string): string | undefined =>
    host.read(join(home, store, name, '.project_root'))?.trim();
  const isUnclaimed = (name: string): boolean => STORES.every((store) => isHere(readOwner(store, name) ?? host.cwd));

  const registered = Object.entries(
    readOptionalJson(host, join(home, 'projects.json'), registrySchema)?.projects ?? {},
  );
  const known = registered.find(([path]) => isHere(path))?.[1];
  if (known !== undefined && isUnclaimed(known)) return known;

  for (const store of STORES) {
    const marked = host
      .list(join(home, store))
      .toSorted()
      .find((name) => {
        const owner = readOwner(store, name);
        return owner !== undefined && isHere(owner) && isUnclaimed(name);
      });
    if (marked !== undefined) return marked;
  }

  const taken = new Set(registered.flatMap(([path, name]) => (isHere(path) ? [] : [name])));
  for (let clashes = 0; ; clashes++) {
    const name = getGeminiProjectSlug(host.cwd) + (clashes === 0 ? '' : `-${clashes}`);
    if (!taken.has(name) && isUnclaimed(name)) return name;
  }
}
