import type { Tree } from '../common/boot/host.ts';
import { nearestWith, upTo } from '../common/boot/place.ts';
import type { CodexSettings } from './settings.ts';

export const TITLE = 'Codex';
export const OVERRIDE = 'AGENTS.override.md';
export const USUAL_NAMES = [OVERRIDE, 'AGENTS.md'];
export const SUMMARY = 'memory_summary.md';

/** In order of precedence within one folder. */
export const namesFor = ({ fallbackNames = [] }: CodexSettings): string[] => [
  ...new Set([...USUAL_NAMES, ...fallbackNames]),
];

/** From the project's root down to where Codex starts. */
export function projectFolders(tree: Tree, cwd: string, { rootMarkers = ['.git'] }: CodexSettings): string[] {
  return upTo(cwd, nearestWith(tree, cwd, rootMarkers) ?? cwd).toReversed();
}
