import { basename, dirname, hasDrive, join, normalize, resolve } from '../../base/paths/machine-path.ts';
import type { Host } from '../common/boot/host.ts';
import { upFrom } from '../common/boot/place.ts';
import { lastSet } from '../common/coding/config-file.ts';
import type { Config } from './config.ts';

/** Trust goes by the main checkout, also in a linked worktree. */
export function checkoutOf(host: Host): string | undefined {
  const folder = upFrom(host.cwd).find(
    (each) => host.stat(join(each, '.git'))?.kind === 'file' || host.stat(join(each, '.git/HEAD')),
  );
  if (folder === undefined || host.stat(join(folder, '.git'))?.kind === 'folder') return folder;
  const target = /^gitdir:(.+)/.exec(host.read(join(folder, '.git'))?.trim() ?? '')?.[1];
  const worktrees = target === undefined ? '' : dirname(resolve(folder, target.trim()));
  return basename(worktrees) === 'worktrees' ? dirname(dirname(worktrees)) : undefined;
}

type Entry = NonNullable<Config['projects']>[string];

/** A key must spell the folder's real path exactly: one with a final slash, or through a link, matches nothing. */
export function entryFor(configs: readonly Config[], folder: string | undefined): Entry | undefined {
  if (folder === undefined) return undefined;
  const isWindows = hasDrive(folder);
  const matches = (key: string): boolean =>
    isWindows ? normalize(key).toLowerCase() === folder.toLowerCase() : key === folder;
  return lastSet(configs, ({ projects = {} }) => Object.entries(projects).find(([key]) => matches(key))?.[1]);
}
