// Which files Gemini CLI loads, and into which part of the prompt.
import { join } from '../../base/paths/machine-path.ts';
import { upTo } from '../common/boot/place.ts';
import { fileAt, UNREADABLE, type Found } from '../common/coding/found.ts';
import type { Surroundings } from '../common/coding/profile.ts';
import { boundaryOf, MEMORY_INDEX, namesFor } from './names.ts';

export type Slot = 'global' | 'memory' | 'extension' | 'project';

export interface Candidate {
  readonly slot: Slot;
  readonly file: Found;
  /** Why it does not load, if it does not. */
  readonly refusal: string | undefined;
}

const byPath = (a: Candidate, b: Candidate): number =>
  Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path);

/** For each starting folder, the folders from its boundary down to it. Gemini CLI's own folder is never included. */
function projectFolders(surroundings: Surroundings): string[] {
  const settings = surroundings.settings.geminiCli ?? {};
  const included = (settings.includedFolders ?? []).flatMap((folder) => {
    const stat = surroundings.stat(folder);
    return stat?.kind === 'folder' ? [stat.real] : [];
  });
  return [surroundings.cwd, ...included].flatMap((start) => {
    const walked = upTo(start, boundaryOf(surroundings, start, settings));
    const own = walked.indexOf(surroundings.roots['@home'] ?? '');
    return (own === -1 ? walked : walked.slice(0, own)).toReversed();
  });
}

/** In prompt order. */
export function discover(surroundings: Surroundings): Candidate[] {
  const { '@home': home, '@memory': memory } = surroundings.roots;
  const settings = surroundings.settings.geminiCli ?? {};
  const inFolder = (folder: string | undefined, names = namesFor(settings)): string[] =>
    folder === undefined ? [] : names.map((name) => join(folder, name));

  // If several paths lead to one file, the first one that is looked up here wins.
  const firstPaths = new Map<string, string>();
  const candidates = (slot: Slot, paths: readonly string[], refusal?: string): Candidate[] =>
    [...new Set(paths)].flatMap((path) => {
      const file = fileAt(surroundings, path);
      if (!file) return [];
      if (refusal !== undefined || file.raw === undefined) return [{ slot, file, refusal: refusal ?? UNREADABLE }];
      const first = firstPaths.get(file.real) ?? path;
      firstPaths.set(file.real, first);
      return [{ slot, file, refusal: first === path ? undefined : `The same file as ${file.name}, which loads once` }];
    });

  const global = candidates('global', inFolder(home));
  const extension = candidates('extension', settings.extensionFiles ?? []);
  const project = candidates(
    'project',
    projectFolders(surroundings).flatMap((folder) => inFolder(folder)),
    settings.untrusted ? 'The folder is not trusted: see trustedFolders.json' : undefined,
  );
  const index = candidates('memory', inFolder(memory, [MEMORY_INDEX]));
  const standIns = candidates(
    'memory',
    inFolder(
      memory,
      namesFor(settings).filter((name) => name !== MEMORY_INDEX),
    ),
    index.some(({ file }) => file.raw !== undefined) ? `Hidden by @memory/${MEMORY_INDEX}` : undefined,
  );
  return [...global, ...index, ...standIns, ...extension, ...project.toSorted(byPath)];
}
