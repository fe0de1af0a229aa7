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
  /** Why the file does not load. Undefined if it loads. */
  readonly refusal: string | undefined;
}

const byPath = (a: ContextCandidate, b: ContextCandidate): number =>
  Number(a.file.path > b.file.path) - Number(a.file.path < b.file.path);

/** For each starting folder, the folders from its project's root down to it. Gemini CLI's own folder is never included. */
function listProjectFolders(context: LoadContext): string[] {
  const settings = context.settings.geminiCli ?? {};
  const included = (settings.includedFolders ?? []).flatMap((folder) => {
    const stat = context.stat(folder);
    return stat?.kind === 'folder' ? [stat.real] : [];
  });
  return [context.cwd, ...included].flatMap((start) => {
    const folders = listFoldersBetween(start, findProjectBoundary(context, start, settings));
    const homeIndex = folders.indexOf(context.roots['@home'] ?? '');
    return (homeIndex === -1 ? folders : folders.slice(0, homeIndex)).toReversed();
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
  const findCandidates = (slot: PromptSlot, paths: readonly string[], refusal?: string): ContextCandidate[] =>
    [...new Set(paths)].flatMap((path) => {
      const file = findFile(context, path);
      if (!file) return [];
      if (refusal !== undefined || file.raw === undefined)
        return [{ slot, file, refusal: refusal ?? UNREADABLE_REASON }];
      const first = firstPaths.get(file.real) ?? path;
      firstPaths.set(file.real, first);
      return [{ slot, file, refusal: first === path ? undefined : `The same file as ${file.name}, which loads once` }];
    });

  const global = findCandidates('global', inFolder(home));
  const extension = findCandidates('extension', settings.extensionFiles ?? []);
  const projectPaths = listProjectFolders(context).flatMap((folder) => inFolder(folder));
  const untrustedReason = settings.untrusted ? 'The folder is not trusted: see trustedFolders.json' : undefined;
  const project = findCandidates('project', projectPaths, untrustedReason);
  const index = findCandidates('memory', inFolder(memory, [MEMORY_INDEX]));
  const fallbackNames = listContextFileNames(settings).filter((name) => name !== MEMORY_INDEX);
  const hiddenReason = index.some(({ file }) => file.raw !== undefined)
    ? `Hidden by @memory/${MEMORY_INDEX}`
    : undefined;
  const fallbacks = findCandidates('memory', inFolder(memory, fallbackNames), hiddenReason);
  return [...global, ...index, ...fallbacks, ...extension, ...project.toSorted(byPath)];
}
