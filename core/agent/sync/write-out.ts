import fs from 'node:fs';
import path from 'node:path';
import { sure, type Problem } from '../../../shared/base/errors.ts';
import type { Edits } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { requestText } from '../../../shared/sync/boot-block/request.ts';
import { clashesWith } from '../../../shared/sync/protocol/clashes.ts';
import { requestFile } from '../../../shared/sync/protocol/guard.ts';
import type { SetAside } from '../../../shared/sync/protocol/set-aside.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { putInPlace, stage, writeAtomically } from '../../platform/disk/atomic.ts';
import { encode } from '../../platform/disk/codec.ts';
import { explain, listNames } from '../../platform/disk/errors.ts';
import { placeIn, readText, removeFile } from '../../platform/disk/folder.ts';
import { moveAway, obstacleTo, removeIfEmpty } from '../../platform/disk/obstacle.ts';
import { makePrivateFolder, ownerFor } from '../../platform/disk/owner.ts';
import { checkNoTwin } from '../../platform/disk/spelling.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Membership } from '../workspace/membership.ts';
import { locate } from '../workspace/places.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import type { OpenFiles } from './open-files.ts';

export interface Writing {
  readonly written: readonly string[];
  /** Files that the agent wrote to during the pass. The next pass merges them again. */
  readonly raced: readonly string[];
  readonly problems: readonly Problem[];
  /** Staged files that were not used. They must exist for as long as the journal does, or they would count as applied. */
  readonly leftovers: readonly string[];
  readonly setAside: readonly SetAside[];
}

/** Moves whatever is in the way of a file into Steward's own folder. */
function moveAside(
  context: Context,
  workspace: string,
  [root, relative]: [string, string],
  found: Pick<SetAside, 'path' | 'what'>,
): SetAside {
  const time = context.now().toISOString();
  const from = obstacleTo(root, relative)?.relative ?? relative;
  const folder = path.join(context.stateFolder, 'set-aside', shortHash(workspace));
  const keptAt = path.join(folder, `${time.replaceAll(':', '-')}-${shortHash(found.path).slice(0, 4)}`, from);
  makePrivateFolder(folder);
  moveAway(path.join(root, from), keptAt);
  return { ...found, keptAt, time };
}

/**
 * Stages each new text beside its file, records that in the journal, checks that the file has not changed since it was
 * read, and renames. `snapshot` is the commit that contains the texts that are about to be replaced.
 */
export function writeOut(
  { context, membership, places, isLastTry }: SyncPass,
  { files: read, escapes, problems: readProblems }: PassReading,
  edits: Edits,
  snapshot: Oid,
  openFiles: OpenFiles,
): Writing {
  const setAside: SetAside[] = [];
  const staged: Record<string, string> = {};
  const [written, raced, problems]: [string[], string[], Problem[]] = [[], [], [...readProblems]];
  const each = (files: readonly string[], work: (file: string) => void): void => {
    for (const file of files) {
      try {
        work(file);
      } catch (error) {
        problems.push(explain(error));
      }
    }
  };
  const ifUnchanged =
    (work: (file: string) => void) =>
    (file: string): void => {
      const [now, then] = [readText(...locate(places, file)), read[file]];
      const hasGrown = isLastTry && now !== then && then !== undefined && now?.startsWith(then) === true;
      const isDone = (now === then || hasGrown) && openFiles.replacing(file, hasGrown, () => work(file));
      (isDone ? written : raced).push(file);
    };

  const remove = ifUnchanged((file) => removeFile(...locate(places, file)));
  const clear = (file: string, what: SetAside['what']): void =>
    void setAside.push(moveAside(context, membership.workspace, locate(places, file), { path: file, what }));

  openFiles.expect(read, edits);
  each(Object.keys(escapes), (file) => {
    const [root, relative] = locate(places, file);
    // Several files can be behind one link, which may already have been moved.
    if (obstacleTo(root, relative) ?? fs.existsSync(path.join(root, relative))) clear(file, sure(escapes[file]));
  });
  const deletions = new Set(Object.keys(edits).filter((file) => edits[file] === null));
  const writes = Object.keys(edits).filter((file) => edits[file] !== null);
  each(writes, (file) => {
    const [root, relative] = locate(places, file);
    if (obstacleTo(root, relative)) {
      // A file replaces a folder, or the reverse. The merge has already held or deleted the synced files that are in the way.
      const inTheWay = clashesWith(read, file);
      for (const other of inTheWay) if (deletions.delete(other)) remove(other);
      if (!inTheWay.every((other) => written.includes(other))) return;
      removeIfEmpty(placeIn(root, relative));
      const left = obstacleTo(root, relative);
      if (left) clear(file, left.kind);
    }
    staged[file] = stage(placeIn(root, relative), encode(sure(edits[file])), undefined, ownerFor(root));
  });
  if (Object.keys(staged).length > 0) membership.recordStaged(snapshot, staged);
  // Deletions go first: on a disk that ignores case, a file renamed only in case is in its own way.
  each([...deletions], remove);
  each(Object.keys(staged), (file) => {
    // A file whose name differs only in case would look like a new edit by the agent in every round.
    if (read[file] === undefined) checkNoTwin(...locate(places, file));
    ifUnchanged(() => putInPlace(sure(staged[file]), path.join(...locate(places, file))))(file);
  });
  openFiles.finish();
  return { written, raced, problems, setAside, leftovers: Object.values(staged).filter((file) => fs.existsSync(file)) };
}

/** Writes the details of each requested edit to the file that the boot block points the agent to. */
export function writeRequests(
  { requestsFolder }: Membership,
  { owed, found, files }: Snapshot,
  unmask: (text: string) => string,
): void {
  const wanted = new Map(
    owed.map((file) => [requestFile(requestsFolder, file), requestText(file, found[file] ?? '', files[file])]),
  );
  for (const [file, text] of wanted) writeAtomically(file, encode(unmask(text)));
  for (const name of listNames(requestsFolder)) {
    if (!wanted.has(path.join(requestsFolder, name))) fs.rmSync(path.join(requestsFolder, name));
  }
}
