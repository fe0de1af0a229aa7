import fs from 'node:fs';
import path from 'node:path';
import { assertDefined, type Problem } from '../../../shared/base/errors.ts';
import type { Edits } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { formatEditRequest } from '../../../shared/sync/boot-block/edit-request.ts';
import { getRequestFilePath } from '../../../shared/sync/protocol/guard.ts';
import { findPathClashes } from '../../../shared/sync/protocol/path-clashes.ts';
import { REASON_FILE_PREFIX } from '../../../shared/sync/protocol/reasons.ts';
import type { SetAsideFile } from '../../../shared/sync/protocol/set-aside.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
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
  readonly writtenFiles: readonly string[];
  /** Files that the agent wrote to during the pass. The next pass merges them again. */
  readonly racedFiles: readonly string[];
  readonly problems: readonly Problem[];
  /** Staged files that were not used. They must exist for as long as the journal does, or they would count as applied. */
  readonly unusedStagedFiles: readonly string[];
  readonly setAside: readonly SetAsideFile[];
}

/** Moves whatever is in the way of a file into Steward's own folder. */
function moveAside(pass: SyncPass, file: string, what: SetAsideFile['what']): SetAsideFile {
  const { context, workspaceState, syncedFolders } = pass;
  const [root, relative] = locateSyncedFile(syncedFolders, file);
  const time = context.now().toISOString();
  const from = findObstacle(root, relative)?.relative ?? relative;
  const folder = path.join(context.stateFolder, 'set-aside', shortHash(workspaceState.workspace));
  const keptAt = path.join(folder, `${time.replaceAll(':', '-')}-${shortHash(file).slice(0, 4)}`, from);
  makePrivateFolder(folder);
  movePath(path.join(root, from), keptAt);
  return { path: file, what, keptAt, time };
}

/**
 * Stages each new text beside its file, records that in the journal, checks that the file has not changed since it was
 * read, and renames. `snapshot` is the commit that contains the texts that are about to be replaced.
 */
export function writeWorkspaceFiles(
  pass: SyncPass,
  { files: originals, escapes, problems: readProblems }: PassReading,
  edits: Edits,
  snapshot: Oid,
  openFiles: OpenFileTracker,
): WriteResult {
  const setAside: SetAsideFile[] = [];
  const staged: Record<string, string> = {};
  const [writtenFiles, racedFiles, problems]: [string[], string[], Problem[]] = [[], [], [...readProblems]];
  const locate = (file: string): [string, string] => locateSyncedFile(pass.syncedFolders, file);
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
      const [current, original] = [readText(...locate(file)), originals[file]];
      const hasGrown =
        pass.isLastTry && current !== original && original !== undefined && current?.startsWith(original) === true;
      const isDone = (current === original || hasGrown) && openFiles.linkAndReplace(file, hasGrown, () => work(file));
      (isDone ? writtenFiles : racedFiles).push(file);
    };

  const remove = ifUnchanged((file) => removeFile(...locate(file)));
  const replace = ifUnchanged((file) => commitStagedFile(assertDefined(staged[file]), path.join(...locate(file))));

  openFiles.prepare(originals, edits);
  tryEach(Object.keys(escapes), (file) => {
    const [root, relative] = locate(file);
    // Several files can be behind one link, which may already have been moved.
    if (findObstacle(root, relative) ?? fs.existsSync(path.join(root, relative)))
      setAside.push(moveAside(pass, file, assertDefined(escapes[file])));
  });
  const deletions = new Set(Object.keys(edits).filter((file) => edits[file] === null));
  const writes = Object.keys(edits).filter((file) => edits[file] !== null);
  tryEach(writes, (file) => {
    const [root, relative] = locate(file);
    if (findObstacle(root, relative)) {
      // A file replaces a folder, or the reverse. The merge has already held or deleted the synced files that are in the way.
      const inTheWay = findPathClashes(originals, file);
      for (const other of inTheWay) if (deletions.delete(other)) remove(other);
      if (!inTheWay.every((other) => writtenFiles.includes(other))) return;
      removeIfEmpty(resolveSafePath(root, relative));
      const remaining = findObstacle(root, relative);
      if (remaining) setAside.push(moveAside(pass, file, remaining.kind));
    }
    const bytes = encodeText(assertDefined(edits[file]));
    staged[file] = stageFile(resolveSafePath(root, relative), bytes, undefined, findOwnerToInherit(root));
  });
  if (Object.keys(staged).length > 0) pass.workspaceState.recordStaged(snapshot, staged);
  // Deletions go first. If a.md is renamed to A.md on a disk that ignores letter case, the old file blocks the new one.
  tryEach([...deletions], remove);
  tryEach(Object.keys(staged), (file) => {
    // A file whose name differs only in letter case would look like a new edit by the agent in every round.
    if (originals[file] === undefined) checkNoCaseConflict(...locate(file));
    replace(file);
  });
  openFiles.finish();
  const unusedStagedFiles = Object.values(staged).filter((file) => fs.existsSync(file));
  return { writtenFiles, racedFiles, problems, setAside, unusedStagedFiles };
}

/** Writes the details of each requested edit to the file that the boot block points the agent to. */
export function writeRequestedEdits(
  { requestsFolder }: WorkspaceState,
  { owed, found, files }: Snapshot,
  unmask: (text: string) => string,
): void {
  const requestFiles = owed.map((file) => {
    const request = getRequestFilePath(requestsFolder, file);
    writeAtomically(request, encodeText(unmask(formatEditRequest(file, found[file] ?? '', files[file]))));
    return request;
  });
  const existing = listNames(requestsFolder)
    .filter((name) => !name.startsWith(REASON_FILE_PREFIX))
    .map((name) => path.join(requestsFolder, name));
  for (const request of existing) if (!requestFiles.includes(request)) fs.rmSync(request);
}
