import type { FileTree } from '../common/boot/host.ts';
import { findNearestFolder, listFoldersBetween } from '../common/boot/location.ts';
import type { CodexSettings } from './settings.ts';

export const TITLE = 'Codex';
export const OVERRIDE_FILE = 'AGENTS.override.md';
export const DEFAULT_FILE_NAMES = [OVERRIDE_FILE, 'AGENTS.md'];
export const SUMMARY_FILE = 'memory_summary.md';

/** In order of precedence within one folder. */
export const getInstructionFileNames = ({ fallbackNames = [] }: CodexSettings): string[] => [
  ...new Set([...DEFAULT_FILE_NAMES, ...fallbackNames]),
];

/** From the project's root down to where Codex starts. */
export function listProjectFolders(tree: FileTree, cwd: string, { rootMarkers = ['.git'] }: CodexSettings): string[] {
  return listFoldersBetween(cwd, findNearestFolder(tree, cwd, rootMarkers) ?? cwd).toReversed();
}
