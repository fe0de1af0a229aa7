import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { RUNTIME_ROOTS, type Host, type RootFolders } from '../../../shared/runtimes/common/boot/host.ts';
import { findNearestFolder, listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import { isWithin } from '../../platform/disk/folder.ts';

/** A folder whose files sync, and the prefix of their synced names. */
export interface SyncedFolder {
  readonly prefix: string;
  readonly folder: string;
}

/** A coding agent's workspace is never among these folders, because it is somebody's code repository. */
export function listSyncedFolders(profile: Profile, workspace: string, roots: RootFolders = {}): SyncedFolder[] {
  if (!profile.codingAgent) return [{ prefix: '', folder: workspace }];
  return RUNTIME_ROOTS.flatMap((root) =>
    roots[root] ? [{ prefix: `${root}/`, folder: path.resolve(roots[root]) }] : [],
  );
}

export function locateSyncedFile(
  syncedFolders: readonly SyncedFolder[],
  name: string,
): [folder: string, relative: string] {
  const synced = syncedFolders.find(({ prefix }) => name.startsWith(prefix));
  if (synced) return [synced.folder, name.slice(synced.prefix.length)];
  throw new StewardError(
    'refused',
    `${name} cannot be written on this machine, because Steward never writes into a code repository.`,
    'Move it under @home/ in the fleet.',
  );
}

/** Resolves the links in the part of the path that exists. */
function resolveLinks(host: Host, folder: string): string {
  const existing = listFoldersUpward(folder).find((each) => host.stat(each)) ?? folder;
  return path.join(host.stat(existing)?.real ?? existing, folder.slice(existing.length));
}

/** A runtime's config or a link can put its files inside the project. Sync would then write into somebody's code. */
export function checkRootsOutsideProject(host: Host, roots: RootFolders): void {
  const [userHome, home] = [resolveLinks(host, host.userHome), resolveLinks(host, roots['@home'] ?? host.local)];
  // An agent that works in the home folder, or in its runtime's folder, has no project to protect.
  const projects = [findNearestFolder(host, host.local, ['.git']) ?? host.local, host.local].filter(
    (folder) => !isWithin(folder, userHome) && !isWithin(home, folder),
  );
  const inside = Object.values(roots)
    .map((folder) => resolveLinks(host, folder))
    .find((folder) => projects.some((project) => isWithin(project, folder)));
  if (!inside) return;
  throw new StewardError(
    'refused',
    `The runtime keeps its own files in ${inside}, inside the project, and Steward writes nothing there.`,
    'Set the runtime to keep them outside the project, and join again.',
  );
}
