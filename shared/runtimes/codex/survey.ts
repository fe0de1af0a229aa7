// Finds Codex's configs, and decides which of them apply.
import { StewardError } from '../../base/errors.ts';
import { basename, dirname, hasDrive, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import { listed, thoseThatHold } from '../../base/text/wording.ts';
import type { Host, Roots, Survey } from '../common/boot/host.ts';
import { upFrom } from '../common/boot/place.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import { lastSet, surveyOr } from '../common/coding/config-file.ts';
import { isDeadLink } from '../common/coding/found.ts';
import { textIn } from '../common/coding/trim.ts';
import { readConfig, type Config } from './config.ts';
import { namesFor, projectFolders } from './names.ts';
import { trimmedRange } from './text.ts';

const SYSTEM_CONFIG = '/etc/codex/config.toml';

/** Codex looks up trust by the main checkout, even in a linked worktree. */
function checkoutOf(host: Host): string | undefined {
  const folder = upFrom(host.cwd).find(
    (each) => host.stat(join(each, '.git'))?.kind === 'file' || host.stat(join(each, '.git/HEAD')),
  );
  if (folder === undefined || host.stat(join(folder, '.git'))?.kind === 'folder') return folder;
  const target = /^gitdir:(.+)/.exec(host.read(join(folder, '.git'))?.trim() ?? '')?.[1];
  const worktrees = target === undefined ? '' : dirname(resolve(folder, target.trim()));
  return basename(worktrees) === 'worktrees' ? dirname(dirname(worktrees)) : undefined;
}

type Entry = NonNullable<Config['projects']>[string];

/** A key must be exactly the folder's real path. One with a trailing slash or a link in it matches nothing. */
function entryFor(configs: readonly Config[], folder: string | undefined): Entry | undefined {
  if (folder === undefined) return undefined;
  const isWindows = hasDrive(folder);
  const matches = (key: string): boolean =>
    isWindows ? normalize(key).toLowerCase() === folder.toLowerCase() : key === folder;
  return lastSet(configs, ({ projects = {} }) => Object.entries(projects).find(([key]) => matches(key))?.[1]);
}

const rootsOf = (home: string, version?: string): Roots => ({
  '@home': home,
  '@memory': join(home, version === 'v2' ? 'memories_v2' : 'memories'),
});

function settingsOf(configs: readonly Config[], rootMarkers: string[] | undefined, untrusted: boolean): BootSettings {
  const limit = lastSet(configs, (config) => config.project_doc_max_bytes);
  const hasMemories =
    lastSet(configs, ({ features }) => features?.memory_tool) ?? lastSet(configs, ({ features }) => features?.memories);
  return {
    totalLimit: limit === undefined ? undefined : Math.min(Number(limit), Number.MAX_SAFE_INTEGER),
    codex: {
      fallbackNames: lastSet(configs, (config) => config.project_doc_fallback_filenames)
        ?.map((name) => textIn(name, trimmedRange(name)))
        .filter((name) => name !== '' && !name.includes('/')),
      rootMarkers,
      untrusted,
      memories: hasMemories === true && lastSet(configs, ({ memories }) => memories?.use_memories) !== false,
    },
  };
}

function survey(host: Host, home: string): Survey {
  if (host.env.CODEX_HOME && host.stat(home)?.kind !== 'folder')
    throw new StewardError(
      'invalid',
      `CODEX_HOME is ${home}, which is not a folder.`,
      'Create it, or unset CODEX_HOME.',
    );
  const own = [SYSTEM_CONFIG, host.config ?? join(home, 'config.toml')].flatMap((file) =>
    readConfig(host, file, 'user'),
  );
  // The markers decide where the project configs are, so project configs cannot set them.
  const rootMarkers = lastSet(own, (config) => config.project_root_markers);
  const folders = projectFolders(host, host.cwd, { rootMarkers });
  const checkout = checkoutOf(host);
  const isTrusted = (folder: string): boolean =>
    [folder, folders[0], checkout].map((each) => entryFor(own, each)?.trust_level).find(Boolean) === 'trusted';

  const local = folders
    .map((folder) => ({ folder, file: join(folder, '.codex/config.toml') }))
    .filter(({ file }) => host.stat(file) && host.stat(dirname(file))?.real !== host.stat(home)?.real);
  const ignored = local.filter(({ folder }) => !isTrusted(folder)).map(({ file }) => file);
  const configs = [
    ...own,
    ...local.flatMap(({ file }) => (ignored.includes(file) ? [] : readConfig(host, file, 'project'))),
  ];
  const untrusted = (entryFor(configs, host.cwd) ?? entryFor(configs, checkout))?.trust_level === 'untrusted';
  const settings = settingsOf(configs, rootMarkers, untrusted);
  const deadLinks = folders
    .flatMap((folder) => namesFor(settings.codex ?? {}).map((name) => join(folder, name)))
    .filter((path) => isDeadLink(host, path));

  const assumptions = thoseThatHold([
    [
      configs.length > 0,
      `The settings are those of ${listed(configs.map(({ file }) => file))}, with no --profile or -c`,
    ],
    [ignored.length > 0, `Codex ignores ${listed(ignored)} until the project is trusted`],
    [
      lastSet(configs, (config) => config.developer_instructions),
      'The config’s developer_instructions are sent too, and are not shown',
    ],
    [
      deadLinks.length > 0,
      `A link that leads nowhere is taken as missing; if it is a loop, Codex loads no project file at all: ${listed(deadLinks)}`,
    ],
  ]);
  return {
    settings: configs.length > 0 ? settings : undefined,
    roots: rootsOf(
      home,
      lastSet(configs, ({ memories }) => memories?.version),
    ),
    assumptions,
  };
}

export function surveyCodex(host: Host): Survey {
  const home = host.env.CODEX_HOME ? resolve(host.cwd, host.env.CODEX_HOME) : join(host.userHome, '.codex');
  return surveyOr(rootsOf(home), () => survey(host, home));
}
