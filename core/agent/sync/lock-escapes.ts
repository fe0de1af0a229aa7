// Sync does not read a file that is a link, too large or unreadable. An agent could use that to escape the `locked` policy.
import { assertDefined } from '../../../shared/base/errors.ts';
import { pickByKey, type Files } from '../../../shared/base/paths/files.ts';
import { isLocked } from '../../../shared/sync/fleet/policies.ts';
import type { SetAsideFile } from '../../../shared/sync/protocol/set-aside.ts';
import { getDiskState, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { findObstacle } from '../../platform/disk/obstacle.ts';
import type { WorkspaceReading } from '../workspace/read.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import { locateSyncedFile } from '../workspace/synced-folders.ts';

/**
 * Treats each locked file that sync cannot read as deleted, so that it is held and restored like any other edit. A file that
 * was already unreadable when the machine joined was set up by the machine's owner, and is left alone.
 */
export function detectLockEscapes({ syncedFolders, isJoining }: SyncPass, reading: PassReading): PassReading {
  if (isJoining) return reading;
  const { before } = reading;
  const escapes: Record<string, SetAsideFile['what']> = {};
  const symlinkedFolders: string[] = [];
  const lastFiles = getDiskState(before).files;
  for (const [name, reason] of Object.entries(before.applied > 0 ? reading.skipped : {})) {
    if (reason === 'odd-name' || !isLocked(name, before.rules.policies)) continue;
    const [root, relative] = locateSyncedFile(syncedFolders, name);
    // Nothing can be moved out of a folder that cannot be entered.
    const [obstacle] = tryOrUndefined(() => [findObstacle(root, relative)]) ?? [null];
    const isParentFolder = obstacle && obstacle.relative !== relative;
    if (obstacle === null || !(name in lastFiles || (!isParentFolder && !(name in before.skipped)))) continue;
    escapes[name] = obstacle?.kind === 'link' ? 'link' : reason === 'too-large' ? reason : 'unreadable';
    if (isParentFolder) symlinkedFolders.push(`${name.slice(0, -relative.length)}${obstacle.relative}/`);
  }

  // When a symbolic link to a folder is removed, the other files behind it do not count as deleted. They are written again.
  const isBehindLink = (name: string): boolean => symlinkedFolders.some((folder) => name.startsWith(folder));
  const missing = Object.keys(before.files).filter((name) => isBehindLink(name) && !(name in escapes));
  return {
    ...reading,
    escapes,
    skipped: pickByKey(reading.skipped, (name) => !(name in escapes) && !isBehindLink(name)),
    before: { ...before, found: { ...before.found, ...Object.fromEntries(missing.map((name) => [name, null])) } },
  };
}

/** A hard link makes the runtime refuse a file at boot, and allows edits from elsewhere. Rewriting the file breaks the link. */
export const findHardLinkedLockedFiles = (
  { files, hardLinked }: WorkspaceReading,
  { applied, found, rules }: Snapshot,
): Files =>
  pickByKey(
    Object.fromEntries(hardLinked.flatMap((name) => (name in files ? [[name, assertDefined(files[name])]] : []))),
    (name) => applied > 0 && !(name in found) && isLocked(name, rules.policies),
  );
