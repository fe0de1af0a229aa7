import fs from 'node:fs';
import path from 'node:path';
import { sure, type Problem } from '../../shared/errors.ts';
import type { Edits, Files } from '../../shared/files/paths.ts';
import { requestFile } from '../../shared/sync/guard.ts';
import { requestText } from '../../shared/sync/request.ts';
import type { Snapshot } from '../../shared/sync/snapshot.ts';
import { putInPlace, stage, writeAtomically } from '../disk/atomic.ts';
import { encode } from '../disk/codec.ts';
import { explain } from '../disk/errors.ts';
import { placeIn, readText, removeFile } from '../disk/folder.ts';
import { ownerFor } from '../disk/owner.ts';
import { checkNoTwin } from '../disk/spelling.ts';
import type { Oid } from '../git/formats.ts';
import type { Membership } from './membership.ts';
import { locate, type Place } from './places.ts';

export interface Writing {
  readonly written: readonly string[];
  /** Files that the agent wrote to meanwhile. They are merged again from how they now are. */
  readonly raced: readonly string[];
  readonly problems: readonly Problem[];
  /** Staged files that were not used. They must outlast the journal's snapshot, or they would pass for applied. */
  readonly leftovers: readonly string[];
}

/** Stages each new text beside its file, records that, checks that the file is still as it was `read`, and renames. */
export function writeOut(
  membership: Membership,
  places: readonly Place[],
  snapshot: Oid,
  read: Files,
  edits: Edits,
): Writing {
  const staged: Record<string, string> = {};
  const [written, raced, problems]: [string[], string[], Problem[]] = [[], [], []];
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
      if (readText(...locate(places, file)) !== read[file]) return void raced.push(file);
      work(file);
      written.push(file);
    };

  const deletions = Object.keys(edits).filter((file) => edits[file] === null);
  const writes = Object.keys(edits).filter((file) => edits[file] !== null);
  each(writes, (file) => {
    const [root, relative] = locate(places, file);
    staged[file] = stage(placeIn(root, relative), encode(sure(edits[file])), undefined, ownerFor(root));
  });
  if (Object.keys(staged).length > 0) membership.recordStaged(snapshot, staged);
  // Deletions go first: on a disk that ignores case, a file renamed only in case is in its own way.
  each(
    deletions,
    ifUnchanged((file) => removeFile(...locate(places, file))),
  );
  each(Object.keys(staged), (file) => {
    // Its twin would pass for something that the agent has just written, round after round.
    if (read[file] === undefined) checkNoTwin(...locate(places, file));
    ifUnchanged(() => putInPlace(sure(staged[file]), path.join(...locate(places, file))))(file);
  });
  return { written, raced, problems, leftovers: Object.values(staged).filter((file) => fs.existsSync(file)) };
}

/** Spells out each edit that the agent owes, where the boot block tells it to look. */
export function writeRequests(
  { requestsFolder }: Membership,
  { owed, found, files }: Snapshot,
  unmask: (text: string) => string,
): void {
  const wanted = new Map(
    owed.map((file) => [requestFile(requestsFolder, file), requestText(file, found[file] ?? '', files[file])]),
  );
  for (const [file, text] of wanted) writeAtomically(file, encode(unmask(text)));
  for (const name of fs.existsSync(requestsFolder) ? fs.readdirSync(requestsFolder) : []) {
    if (!wanted.has(path.join(requestsFolder, name))) fs.rmSync(path.join(requestsFolder, name));
  }
}
