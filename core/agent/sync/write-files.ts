import fs from 'node:fs';
import path from 'node:path';
import { assertDefined, type Problem } from '../../../shared/base/errors.ts';
import type { Edits } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { formatEditRequest } from '../../../shared/sync/boot-block/edit-request.ts';
import { getRequestFilePath } from '../../../shared/sync/protocol/guard.ts';
import { findPathClashes } from '../../../shared/sync/protocol/path-clashes.ts';
import type { SetAsideFile } from '../../../shared/sync/protocol/set-aside.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { commitStagedFile, stageFile, writeAtomically } from '../../platform/disk/atomic.ts';
import { encodeText } from '../../platform/disk/codec.ts';
import { explainError, listNames } from '../../platform/disk/errors.ts';
import { readText, removeFile, resolveSafePath } from '../../platform/disk/folder.ts';
import { checkNoCaseConflict } from '../../platform/disk/letter-case.ts';
import { findObstacle, movePath, removeIfEmpty } from '../../platform/disk/obstacle.ts';
import { findOwnerToInherit, makePrivateFolder } from '../../platform/disk/owner.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import { locateSyncedFile } from '../workspace/synced-folders.ts';
import type { WorkspaceState } from '../workspace/workspace-state.ts';
import type { OpenFileTracker } from './open-files.ts';

export interface WriteResult {
  readonly written: readonly string[];
  /** Files that the agent wrote to during the pass. The next pass merges them again. */
  readonly raced: readonly string[];
  readonly problems: readonly Problem[];
  /** Staged files that were not used. They must exist for as long as the journal does, or they would count as applied. */
  readonly leftovers: readonly string[];
  readonly setAside: readonly SetAsideFile[];
}

/** Moves whatever is in the way of a file into Steward's own folder. */
function moveAside(
  context: Context,
  workspace: string,
  [root, relative]: [string, string],
  found: Pick<SetAsideFile, 'path' | 'what'>,
): SetAsideFile {
  const time = context.now().toISOString();
  const from = findObstacle(root, relative)?.relative ?? relative;
  const folder = path.join(context.stateFolder, 'set-aside', shortHash(workspace));
  const keptAt = path.join(folder, `${time.replaceAll(':', '-')}-${shortHash(found.path).slice(0, 4)}`, from);
  makePrivateFolder(folder);
  movePath(path.join(root, from), keptAt);
  return { ...found, keptAt, time };
}

/**
 * Stages each new text beside its file, records that in the journal, checks that the file has not changed since it was
 * read, and renames. `snapshot` is the commit that contains the texts that are about to be replaced.
 */
export function writeWorkspaceFiles(
  { context, membership, syncedFolders, isLastTry }: SyncPass,
  { files: read, escapes, problems: readProblems }: PassReading,
  edits: Edits,
  snapshot: Oid,
  openFiles: OpenFileTracker,
): WriteResult {
  const setAside: SetAsideFile[] = [];
  const staged: Record<string, string> = {};
  const [written, raced, problems]: [string[], string[], Problem[]] = [[], [], [...readProblems]];
  const tryEach = (files: readonly string[], work: (file: string) => void): void => {
    for (const file of files) {
      try {
        work(file);
      } catch (error) {
        problems.push(explainError(error));
      }
    }
  };
  const ifUnchanged =
    (work: (file: string) => void) =>
    (file: string): void => {
      const [current, original] = [readText(...locateSyncedFile(syncedFolders, file)), read[file]];
      const hasGrown =
        isLastTry && current !== original && original !== undefined && current?.startsWith(original) === true;
      const isDone = (current === original || hasGrown) && openFiles.linkAndReplace(file, hasGrown, () => work(file));
      (isDone ? written : raced).push(file);
    };

  const remove = ifUnchanged((file) => removeFile(...locateSyncedFile(syncedFolders, file)));
  const setAsideObstacle = (file: string, what: SetAsideFile['what']): void =>
    void setAside.push(
      moveAside(context, membership.workspace, locateSyncedFile(syncedFolders, file), { path: file, what }),
    );

  openFiles.prepare(read, edits);
  tryEach(Object.keys(escapes), (file) => {
    const [root, relative] = locateSyncedFile(syncedFolders, file);
    // Several files can be behind one link, which may already have been moved.
    if (findObstacle(root, relative) ?? fs.existsSync(path.join(root, relative)))
      setAsideObstacle(file, assertDefined(escapes[file]));
  });
  const deletions = new Set(Object.keys(edits).filter((file) => edits[file] === null));
  const writes = Object.keys(edits).filter((file) => edits[file] !== null);
  tryEach(writes, (file) => {
    const [root, relative] = locateSyncedFile(syncedFolders, file);
    if (findObstacle(root, relative)) {
      // A file replaces a folder, or the reverse. The merge has already held or deleted the synced files that are in the way.
      const inTheWay = findPathClashes(read, file);
      for (const other of inTheWay) if (deletions.delete(other)) remove(other);
      if (!inTheWay.every((other) => written.includes(other))) return;
      removeIfEmpty(resolveSafePath(root, relative));
      const remaining = findObstacle(root, relative);
      if (remaining) setAsideObstacle(file, remaining.kind);
    }
    staged[file] = stageFile(
      resolveSafePath(root, relative),
      encodeText(assertDefined(edits[file])),
      undefined,
      findOwnerToInherit(root),
    );
  });
  if (Object.keys(staged).length > 0) membership.recordStaged(snapshot, staged);
  // Deletions go first: on a disk that ignores case, a file renamed only in case is in its own way.
  tryEach([...deletions], remove);
  tryEach(Object.keys(staged), (file) => {
    // A file whose name differs only in case would look like a new edit by the agent in every round.
    if (read[file] === undefined) checkNoCaseConflict(...locateSyncedFile(syncedFolders, file));
    ifUnchanged(() =>
      commitStagedFile(assertDefined(staged[file]), path.join(...locateSyncedFile(syncedFolders, file))),
    )(file);
  });
  openFiles.finish();
  return { written, raced, problems, setAside, leftovers: Object.values(staged).filter((file) => fs.existsSync(file)) };
}

/** Writes the details of each requested edit to the file that the boot block points the agent to. */
export function writeRequestedEdits(
  { requestsFolder }: WorkspaceState,
  { owed, found, files }: Snapshot,
  unmask: (text: string) => string,
): void {
  const wanted = new Map(
    owed.map((file) => [
      getRequestFilePath(requestsFolder, file),
      formatEditRequest(file, found[file] ?? '', files[file]),
    ]),
  );
  for (const [file, text] of wanted) writeAtomically(file, encodeText(unmask(text)));
  for (const name of listNames(requestsFolder)) {
    if (!wanted.has(path.join(requestsFolder, name))) fs.rmSync(path.join(requestsFolder, name));
  }
}
