// Finds Gemini CLI's configs, and decides which of them apply.
import { z } from 'zod';
import { StewardError } from '../../base/errors.ts';
import { dirname, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { listed, thoseThatHold } from '../../base/text/wording.ts';
import type { Host, Roots, Survey } from '../common/boot/host.ts';
import { isInside } from '../common/boot/place.ts';
import { lastSet, shaped, surveyOr } from '../common/coding/config-file.ts';
import { readConfig, readStrictly, type Config } from './config.ts';
import { extensionFiles } from './extensions.ts';
import { homeOf, systemFilesOf, TITLE, trustFileOf } from './names.ts';
import { memoryFolder, projectName } from './project-name.ts';
import type { GeminiCliSettings } from './settings.ts';

const VARIABLE = /\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})/g;

/** $HOME is the only variable of the agent's environment that is known. Any other one calls `onUnknownVariable`. */
function contextSettings(
  host: Host,
  userHome: string,
  configs: readonly Config[],
  onUnknownVariable: () => void,
): GeminiCliSettings {
  const filled = (text: string): string =>
    text.replace(VARIABLE, (whole, bare?: string, braced?: string, fallback?: string) => {
      if ((bare ?? braced) === 'HOME') return host.userHome;
      onUnknownVariable();
      return fallback ?? whole;
    });
  return {
    fileNames: lastSet(configs, ({ context }) => context?.fileName)
      ?.map((name) => filled(name).trim())
      .flatMap((name) => (name === '' ? [] : [normalize(name)])),
    boundaryMarkers: lastSet(configs, ({ context }) => context?.memoryBoundaryMarkers)?.map(filled),
    flatImports: lastSet(configs, ({ context }) => context?.importFormat) === 'flat',
    includedFolders: configs
      .flatMap(({ context }) => context?.includeDirectories ?? [])
      .map((folder) =>
        resolve(
          host.cwd,
          filled(folder).replace(/^(?:~(?=$|\/)|%userprofile%)/i, () => userHome),
        ),
      ),
  };
}

const LEVELS = ['TRUST_FOLDER', 'TRUST_PARENT', 'DO_NOT_TRUST'] as const;
const rulesShape = z.record(z.string(), z.enum(LEVELS, `has a trust level other than ${LEVELS.join(', ')}`));

/** Undefined if the user has not decided yet. */
function isTrusted(host: Host, asksForTrust: boolean): boolean | undefined {
  const { GEMINI_RESTRICTED_MODE: restricted, GEMINI_CLI_TRUST_WORKSPACE: told } = host.env;
  if (restricted === 'true' || told === 'false') return false;
  if (told === 'true' || !asksForTrust) return true;

  const file = trustFileOf(host);
  // Gemini writes these paths in lower case on macOS and Windows.
  const folded = (path: string): string =>
    /^(?:[a-z]:|\/Users\/|\/Volumes\/)/i.test(host.cwd) ? path.toLowerCase() : path;
  const [longest] = Object.entries(shaped(rulesShape, readStrictly(host, file) ?? {}, TITLE, file))
    .map(([path, level]) => ({ path: resolve(host.cwd, path), level }))
    .filter(({ path, level }) => {
      const folder = level === 'TRUST_PARENT' ? dirname(path) : path;
      return isInside(folded(host.stat(folder)?.real ?? folder), folded(host.cwd));
    })
    .toSorted((a, b) => b.path.length - a.path.length);
  return longest && longest.level !== 'DO_NOT_TRUST';
}

function survey(host: Host, home: string, roots: Roots): Survey {
  const system = systemFilesOf(host);
  const under = system.defaults.flatMap((file) => readConfig(host, file));
  const over = system.settings.flatMap((file) => readConfig(host, file));
  const user = readConfig(host, host.config ?? join(home, 'settings.json'));
  // Only the starting folder's settings are read. An error in them stops Gemini CLI even if the folder is untrusted.
  const isAtHome = host.stat(dirname(home))?.real === host.cwd;
  const project = isAtHome ? [] : readConfig(host, join(host.cwd, '.gemini/settings.json'));
  const asksForTrust = lastSet([...under, ...user, ...over], ({ security }) => security?.folderTrust?.enabled) ?? true;
  const trusted = isTrusted(host, asksForTrust);
  const configs = [...under, ...user, ...(trusted === false ? [] : project), ...over];

  let hasVariables = false;
  const context = contextSettings(host, dirname(home), configs, () => (hasVariables = true));
  const absent = context.includedFolders?.find((folder) => host.stat(folder)?.kind !== 'folder');
  if (absent !== undefined && !hasVariables) {
    throw new StewardError(
      'invalid',
      `context.includeDirectories names ${absent}, which is not a folder.`,
      'Create it or take it out of settings.json: Gemini CLI does not start like this.',
    );
  }
  const extensions = extensionFiles(
    host,
    home,
    lastSet(configs, ({ security }) => security?.blockGitExtensions) ?? false,
  );
  const allowed = lastSet(configs, ({ security }) => security?.allowedExtensions);
  const assumptions = thoseThatHold([
    [configs.length > 0, `The settings are those of ${listed(configs.map(({ file }) => file))}`],
    [
      trusted === undefined,
      'The folder is shown as it will be once trusted: until then Gemini asks, and `gemini -p` does not start',
    ],
    [trusted === false, 'The folder is untrusted, so this is an interactive session: `gemini -p` does not start'],
    [hasVariables, 'The environment variables that the context settings name are taken to be unset'],
    [
      extensions.length > 0 && Array.isArray(allowed) && allowed.length > 0,
      'security.allowedExtensions is taken to allow every installed extension',
    ],
  ]);
  const isConfigured = configs.length > 0 || extensions.length > 0 || trusted !== undefined;
  return {
    settings: isConfigured
      ? { geminiCli: { ...context, extensionFiles: extensions.toSorted(), untrusted: trusted === false } }
      : undefined,
    roots,
    assumptions,
  };
}

export function surveyGeminiCli(host: Host): Survey {
  const home = homeOf(host);
  const roots = { '@home': home, '@memory': memoryFolder(home, projectName(host, home)) };
  return surveyOr(roots, () => survey(host, home, roots));
}
