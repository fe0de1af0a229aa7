// Which files Gemini CLI loads, and into which part of the prompt.
import { join } from '../../base/paths/machine-path.ts';
import { listFoldersBetween } from '../common/boot/location.ts';
import { findFile, UNREADABLE_REASON, type FoundFile } from '../common/coding/boot-files.ts';
import type { LoadContext } from '../common/coding/profile.ts';
import { findProjectBoundary, listContextFileNames, MEMORY_INDEX } from './names.ts';

export type PromptSlot = 'global' | 'memory' | 'extension' | 'project';

export interface ContextCandidate {
  readonly slot: PromptSlot;
  readonly file: FoundFile;
  /** Why it does not load, if it does not. */
  readonly refusal: string | undefined;
}

const byPath = (a: ContextCandidate, b: ContextCandidate): number =>
  Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path);

/** For each starting folder, the folders from its boundary down to it. Gemini CLI's own folder is never included. */
function listProjectFolders(context: LoadContext): string[] {
  const settings = context.settings.geminiCli ?? {};
  const included = (settings.includedFolders ?? []).flatMap((folder) => {
    const stat = context.stat(folder);
    return stat?.kind === 'folder' ? [stat.real] : [];
  });
  return [context.cwd, ...included].flatMap((start) => {
    const walked = listFoldersBetween(start, findProjectBoundary(context, start, settings));
    const own = walked.indexOf(context.roots['@home'] ?? '');
    return (own === -1 ? walked : walked.slice(0, own)).toReversed();
  });
}

/** In prompt order. */
export function discoverContextFiles(context: LoadContext): ContextCandidate[] {
  const { '@home': home, '@memory': memory } = context.roots;
  const settings = context.settings.geminiCli ?? {};
  const inFolder = (folder: string | undefined, names = listContextFileNames(settings)): string[] =>
    folder === undefined ? [] : names.map((name) => join(folder, name));

  // If several paths lead to one file, the first one that is looked up here wins.
  const firstPaths = new Map<string, string>();
  const candidates = (slot: PromptSlot, paths: readonly string[], refusal?: string): ContextCandidate[] =>
    [...new Set(paths)].flatMap((path) => {
      const file = findFile(context, path);
      if (!file) return [];
      if (refusal !== undefined || file.raw === undefined)
        return [{ slot, file, refusal: refusal ?? UNREADABLE_REASON }];
      const first = firstPaths.get(file.real) ?? path;
      firstPaths.set(file.real, first);
      return [{ slot, file, refusal: first === path ? undefined : `The same file as ${file.name}, which loads once` }];
    });

  const global = candidates('global', inFolder(home));
  const extension = candidates('extension', settings.extensionFiles ?? []);
  const projectPaths = listProjectFolders(context).flatMap((folder) => inFolder(folder));
  const untrusted = settings.untrusted ? 'The folder is not trusted: see trustedFolders.json' : undefined;
  const project = candidates('project', projectPaths, untrusted);
  const index = candidates('memory', inFolder(memory, [MEMORY_INDEX]));
  const fallbackNames = listContextFileNames(settings).filter((name) => name !== MEMORY_INDEX);
  const hidden = index.some(({ file }) => file.raw !== undefined) ? `Hidden by @memory/${MEMORY_INDEX}` : undefined;
  const fallbacks = candidates('memory', inFolder(memory, fallbackNames), hidden);
  return [...global, ...index, ...fallbacks, ...extension, ...project.toSorted(byPath)];
}
