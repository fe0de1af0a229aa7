// Finds Codex's configs, and decides which of them apply.
import { StewardError } from '../../base/errors.ts';
import { basename, dirname, hasDrive, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { formatList } from '../../base/text/format.ts';
import type { DetectedConfig, Host, RootFolders } from '../common/boot/host.ts';
import { listFoldersUpward } from '../common/boot/location.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { detectConfigOrDefaults, getSetting } from '../common/coding/config-file.ts';
import { sliceRange } from '../common/coding/trim.ts';
import { readCodexConfig, type CodexConfig } from './config.ts';
import { getInstructionFileNames, listProjectFolders } from './names.ts';
import { trimLikeRust } from './text.ts';

const SYSTEM_CONFIG = '/etc/codex/config.toml';

/** Codex looks up trust by the main checkout, even in a linked worktree. */
function findMainCheckout(host: Host): string | undefined {
  const folder = listFoldersUpward(host.cwd).find(
    (each) => host.stat(join(each, '.git'))?.kind === 'file' || host.stat(join(each, '.git/HEAD')),
  );
  if (folder === undefined || host.stat(join(folder, '.git'))?.kind === 'folder') return folder;
  const target = /^gitdir:(.+)/.exec(host.read(join(folder, '.git'))?.trim() ?? '')?.[1];
  const worktrees = target === undefined ? '' : dirname(resolve(folder, target.trim()));
  return basename(worktrees) === 'worktrees' ? dirname(dirname(worktrees)) : undefined;
}

type ProjectEntry = NonNullable<CodexConfig['projects']>[string];

/** A key in `projects` must equal the folder's real path. A key with a trailing slash or a link matches nothing. */
function findProjectEntry(configs: readonly CodexConfig[], folder: string | undefined): ProjectEntry | undefined {
  if (folder === undefined) return undefined;
  const isWindows = hasDrive(folder);
  const matches = (key: string): boolean =>
    isWindows ? normalize(key).toLowerCase() === folder.toLowerCase() : key === folder;
  return getSetting(configs, ({ projects = {} }) => Object.entries(projects).find(([key]) => matches(key))?.[1]);
}

const getRoots = (home: string, version?: string): RootFolders => ({
  '@home': home,
  '@memory': join(home, version === 'v2' ? 'memories_v2' : 'memories'),
});

function mergeSettings(
  configs: readonly CodexConfig[],
  rootMarkers: string[] | undefined,
  untrusted: boolean,
): BootSettings {
  const limit = getSetting(configs, (config) => config.project_doc_max_bytes);
  const hasMemories =
    getSetting(configs, ({ features }) => features?.memory_tool) ??
    getSetting(configs, ({ features }) => features?.memories);
  return {
    totalLimit: limit === undefined ? undefined : Math.min(Number(limit), Number.MAX_SAFE_INTEGER),
    codex: {
      fallbackNames: getSetting(configs, (config) => config.project_doc_fallback_filenames)
        ?.map((name) => sliceRange(name, trimLikeRust(name)))
        .filter((name) => name !== '' && !name.includes('/')),
      rootMarkers,
      untrusted,
      memories: hasMemories === true && getSetting(configs, ({ memories }) => memories?.use_memories) !== false,
    },
  };
}

function readAllConfigs(host: Host, home: string): DetectedConfig {
  if (host.env.CODEX_HOME && host.stat(home)?.kind !== 'folder')
    throw new StewardError(
      'invalid',
      `CODEX_HOME is ${home}, which is not a folder.`,
      'Create it, or unset CODEX_HOME.',
    );
  const userFiles = [SYSTEM_CONFIG, host.config ?? join(home, 'config.toml')];
  const userConfigs = userFiles.flatMap((file) => readCodexConfig(host, file, 'user'));
  // The root markers decide where the project configs are, so only the user's configs can set the markers.
  const rootMarkers = getSetting(userConfigs, (config) => config.project_root_markers);
  const folders = listProjectFolders(host, host.cwd, { rootMarkers });
  const checkout = findMainCheckout(host);
  const isTrusted = (folder: string): boolean =>
    [folder, folders[0], checkout].map((each) => findProjectEntry(userConfigs, each)?.trust_level).find(Boolean) ===
    'trusted';

  const localFiles = folders
    .map((folder) => ({ folder, file: join(folder, '.codex/config.toml') }))
    .filter(({ file }) => host.stat(file) && host.stat(dirname(file))?.real !== host.stat(home)?.real);
  const ignoredFiles = localFiles.filter(({ folder }) => !isTrusted(folder)).map(({ file }) => file);
  const configs = [
    ...userConfigs,
    ...localFiles.flatMap(({ file }) => (ignoredFiles.includes(file) ? [] : readCodexConfig(host, file, 'project'))),
  ];
  const untrusted =
    (findProjectEntry(configs, host.cwd) ?? findProjectEntry(configs, checkout))?.trust_level === 'untrusted';
  const settings = mergeSettings(configs, rootMarkers, untrusted);
  // `stat` reports a broken or looping link as missing. Only the folder's listing shows that the link exists.
  const brokenLinks = folders
    .flatMap((folder) => getInstructionFileNames(settings.codex ?? {}).map((name) => join(folder, name)))
    .filter((path) => !host.stat(path) && host.list(dirname(path)).includes(basename(path)));

  const assumptions = [
    configs.length > 0 &&
      `The settings come from ${formatList(configs.map(({ file }) => file))}, with no --profile or -c`,
    ignoredFiles.length > 0 && `Codex ignores ${formatList(ignoredFiles)} until the project is trusted`,
    Boolean(getSetting(configs, (config) => config.developer_instructions)) &&
      'The config’s developer_instructions are sent too, and are not shown',
    brokenLinks.length > 0 &&
      `Steward treats these broken links as missing files. If one is a loop, Codex loads no project file at all: ${formatList(brokenLinks)}`,
  ].filter((note) => typeof note === 'string');
  const version = getSetting(configs, ({ memories }) => memories?.version);
  return { settings: configs.length > 0 ? settings : undefined, roots: getRoots(home, version), assumptions };
}

export function detectCodexConfig(host: Host): DetectedConfig {
  const home = host.env.CODEX_HOME ? resolve(host.cwd, host.env.CODEX_HOME) : join(host.userHome, '.codex');
  return detectConfigOrDefaults(getRoots(home), () => readAllConfigs(host, home));
}
