import { isAbsolute } from 'pathe';
import { dirname, join, resolve } from '../../base/paths/machine-path.ts';
import { type FileTree, type Host } from '../common/boot/host.ts';
import { findNearestFolder } from '../common/boot/location.ts';
import type { GeminiCliSettings } from './settings.ts';

export const TITLE = 'Gemini CLI';
export const DEFAULT_FILE_NAME = 'GEMINI.md';
export const MEMORY_INDEX = 'MEMORY.md';
const SYSTEM_FOLDERS = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli', 'C:/ProgramData/gemini-cli'];

/** The configured names are loaded in addition to the default name. */
export const listContextFileNames = ({ fileNames = [] }: GeminiCliSettings): string[] => [
  ...new Set([...fileNames, DEFAULT_FILE_NAME]),
];

/** The project's root: the search for files stops there, and imports may not leave it. With no marker, it is `folder`. */
export function findProjectBoundary(
  tree: FileTree,
  folder: string,
  { boundaryMarkers = ['.git'] }: GeminiCliSettings,
): string {
  const markers = boundaryMarkers.filter((marker) => !isAbsolute(marker) && !marker.includes('..'));
  return findNearestFolder(tree, folder, markers) ?? folder;
}

export const getGeminiHome = ({ env, cwd, userHome }: Host): string =>
  resolve(cwd, env.GEMINI_CLI_HOME || userHome, '.gemini');

export const getTrustFile = (host: Host): string =>
  resolve(host.cwd, host.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(getGeminiHome(host), 'trustedFolders.json'));

/** Where the administrator's files are, if the machine has such a folder. */
function findSystemFolder(host: Host): string | undefined {
  const settings = host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  return settings ? dirname(settings) : SYSTEM_FOLDERS.find((folder) => host.stat(folder));
}

/** The administrator's files. The user's settings override `defaults`, and `settings` override the project's. */
export function listSystemConfigs(host: Host): { defaults: string[]; settings: string[] } {
  const folder = findSystemFolder(host);
  const resolveFile = (configured: string | undefined, name: string): string[] => {
    const file = configured || (folder && join(folder, name));
    return file ? [resolve(host.cwd, file)] : [];
  };
  return {
    defaults: resolveFile(host.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH, 'system-defaults.json'),
    settings: resolveFile(host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH, 'settings.json'),
  };
}
