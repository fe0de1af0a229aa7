// Finds Gemini CLI's configs, and decides which of them apply.
import { z } from 'zod';
import { StewardError } from '../../base/errors.ts';
import { dirname, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { formatList } from '../../base/text/format.ts';
import type { DetectedConfig, Host, RootFolders } from '../common/boot/host.ts';
import { isInsideFolder } from '../common/boot/location.ts';
import { detectConfigOrDefaults, getSetting, validateConfig } from '../common/coding/config-file.ts';
import { readGeminiConfig, readRequiredJson, type GeminiConfig } from './config.ts';
import { listExtensionFiles } from './extensions.ts';
import { getGeminiHome, getTrustFile, listSystemConfigs, TITLE } from './names.ts';
import { findGeminiProjectName, getGeminiMemoryFolder } from './project-name.ts';
import type { GeminiCliSettings } from './settings.ts';

const VARIABLE = /\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})/g;

/** Steward knows only $HOME of the agent's environment. For any other variable, this calls `onUnknownVariable`. */
function mergeContextSettings(
  host: Host,
  userHome: string,
  configs: readonly GeminiConfig[],
  onUnknownVariable: () => void,
): GeminiCliSettings {
  const expandVariables = (text: string): string =>
    text.replace(VARIABLE, (whole, bare?: string, braced?: string, fallback?: string) => {
      if ((bare ?? braced) === 'HOME') return host.userHome;
      onUnknownVariable();
      return fallback ?? whole;
    });
  return {
    fileNames: getSetting(configs, ({ context }) => context?.fileName)
      ?.map((name) => expandVariables(name).trim())
      .flatMap((name) => (name === '' ? [] : [normalize(name)])),
    boundaryMarkers: getSetting(configs, ({ context }) => context?.memoryBoundaryMarkers)?.map(expandVariables),
    flatImports: getSetting(configs, ({ context }) => context?.importFormat) === 'flat',
    includedFolders: configs
      .flatMap(({ context }) => context?.includeDirectories ?? [])
      .map((folder) => expandVariables(folder).replace(/^(?:~(?=$|\/)|%userprofile%)/i, () => userHome))
      .map((folder) => resolve(host.cwd, folder)),
  };
}

const TRUST_LEVELS = ['TRUST_FOLDER', 'TRUST_PARENT', 'DO_NOT_TRUST'] as const;
const trustRulesSchema = z.record(
  z.string(),
  z.enum(TRUST_LEVELS, `has a trust level other than ${TRUST_LEVELS.join(', ')}`),
);

/** Undefined if the user has not decided yet. */
function isTrusted(host: Host, asksForTrust: boolean): boolean | undefined {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: trustWorkspace } = host.env;
  if (restricted === 'true' || trustWorkspace === 'false') return false;
  if (trustWorkspace === 'true' || !asksForTrust) return true;

  const file = getTrustFile(host);
  // Gemini writes these paths in lower case on macOS and Windows.
  const normalizeCase = (path: string): string =>
    /^(?:[a-z]:|\/Users\/|\/Volumes\/)/i.test(host.cwd) ? path.toLowerCase() : path;
  const [closest] = Object.entries(validateConfig(trustRulesSchema, readRequiredJson(host, file) ?? {}, TITLE, file))
    .map(([path, level]) => ({ path: resolve(host.cwd, path), level }))
    .filter(({ path, level }) => {
      const folder = level === 'TRUST_PARENT' ? dirname(path) : path;
      return isInsideFolder(normalizeCase(host.stat(folder)?.real ?? folder), normalizeCase(host.cwd));
    })
    .toSorted((a, b) => b.path.length - a.path.length);
  return closest && closest.level !== 'DO_NOT_TRUST';
}

function readAllConfigs(host: Host, home: string, roots: RootFolders): DetectedConfig {
  const system = listSystemConfigs(host);
  const systemDefaults = system.defaults.flatMap((file) => readGeminiConfig(host, file));
  const systemSettings = system.settings.flatMap((file) => readGeminiConfig(host, file));
  const user = readGeminiConfig(host, host.config ?? join(home, 'settings.json'));
  // Only the starting folder's settings are read. An error in them stops Gemini CLI even if the folder is untrusted.
  const isAtHome = host.stat(dirname(home))?.real === host.cwd;
  const project = isAtHome ? [] : readGeminiConfig(host, join(host.cwd, '.gemini/settings.json'));
  const global = [...systemDefaults, ...user, ...systemSettings];
  const trusted = isTrusted(host, getSetting(global, ({ security }) => security?.folderTrust?.enabled) ?? true);
  const configs = [...systemDefaults, ...user, ...(trusted === false ? [] : project), ...systemSettings];

  let hasVariables = false;
  const context = mergeContextSettings(host, dirname(home), configs, () => (hasVariables = true));
  const missingFolder = context.includedFolders?.find((folder) => host.stat(folder)?.kind !== 'folder');
  if (missingFolder !== undefined && !hasVariables) {
    throw new StewardError(
      'invalid',
      `context.includeDirectories names ${missingFolder}, which is not a folder.`,
      'Create the folder, or remove it from settings.json. Gemini CLI does not start until you do.',
    );
  }
  const blocksGit = getSetting(configs, ({ security }) => security?.blockGitExtensions) ?? false;
  const extensions = listExtensionFiles(host, home, blocksGit);
  const allowedExtensions = getSetting(configs, ({ security }) => security?.allowedExtensions);
  const assumptions = [
    configs.length > 0 && `The settings come from ${formatList(configs.map(({ file }) => file))}`,
    trusted === undefined &&
      'Steward assumes that the folder will be trusted. Until it is, Gemini CLI asks first, and `gemini -p` does not start',
    trusted === false && 'The folder is untrusted, so this is an interactive session: `gemini -p` does not start',
    hasVariables && 'Steward assumes that the environment variables in the context settings are not set',
    extensions.length > 0 &&
      Array.isArray(allowedExtensions) &&
      allowedExtensions.length > 0 &&
      'Steward assumes that security.allowedExtensions allows every installed extension',
  ].filter((note) => typeof note === 'string');
  const isConfigured = configs.length > 0 || extensions.length > 0 || trusted !== undefined;
  const geminiCli = { ...context, extensionFiles: extensions.toSorted(), untrusted: trusted === false };
  return { settings: isConfigured ? { geminiCli } : undefined, roots, assumptions };
}

export function detectGeminiCliConfig(host: Host): DetectedConfig {
  const home = getGeminiHome(host);
  const roots = { '@home': home, '@memory': getGeminiMemoryFolder(home, findGeminiProjectName(host, home)) };
  return detectConfigOrDefaults(roots, () => readAllConfigs(host, home, roots));
}
