// Makes an action atomic, although it changes several files and then a ref. The action counts as done once its journal
// is written. From then on, every reader sees all of it, and the next writer finishes whatever a crash left undone.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { isCurated } from '../../../shared/base/paths/fleet-layout.ts';
import { folded, twinsAmong } from '../../../shared/base/paths/names.ts';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import { replay } from '../../../shared/sync/merge/patch.ts';
import { putInPlace, stage } from '../../platform/disk/atomic.ts';
import { encode } from '../../platform/disk/codec.ts';
import { checkUnchanged, placeIn, readText, removeFile, replaceText } from '../../platform/disk/folder.ts';
import { format, readRecord, writeRecord } from '../../platform/disk/json.ts';
import { obstacleTo, removeIfEmpty } from '../../platform/disk/obstacle.ts';
import { makeFolder } from '../../platform/disk/owner.ts';
import { twinOnDisk, twinRefusal } from '../../platform/disk/spelling.ts';
import { localFile } from './store.ts';

const textSchema = z.string().nullable();
const journalSchema = z.object({
  format,
  /** The commit that main was at, and the commit that it moves to. */
  from: z.string().optional(),
  to: z.string(),
  files: z.record(z.string(), z.object({ before: textSchema, after: textSchema })),
});
export type Journal = Omit<z.infer<typeof journalSchema>, 'format'>;

const journalFile = (root: string): string => localFile(root, 'journal.json');

export const readJournal = (root: string): Journal | undefined => readRecord(journalSchema, journalFile(root));
export const clearJournal = (root: string): void => fs.rmSync(journalFile(root), { force: true });

/** Keeps any edits that someone has made to the files since the crash. */
function unfinished({ files }: Journal, textOf: (file: string) => string | undefined): Edits {
  return Object.fromEntries(
    Object.entries(files).map(([file, { before, after }]) => {
      const now = textOf(file);
      if (isCurated(file)) return [file, replay(before ?? undefined, after ?? undefined, now) ?? null];
      return [file, now === (before ?? undefined) ? after : (now ?? null)];
    }),
  );
}

/** Returns the fleet's files as they will be when the action is finished. */
export const withJournal = (files: Files, journal: Journal | undefined): Files =>
  journal
    ? withEdits(
        files,
        unfinished(journal, (file) => files[file]),
      )
    : files;

const ignoresCase = (root: string): boolean => fs.existsSync(path.join(root, '.GIT'));

const isFolder = (root: string, file: string): boolean => obstacleTo(root, file)?.kind === 'folder';

/** Deletes before it writes. On a case-insensitive disk, a file whose name changes only in case would otherwise block itself. */
export function finishFiles(root: string, journal: Journal): void {
  const mayBeTwin = ignoresCase(root);
  const textOf = (file: string): string | undefined =>
    (mayBeTwin && twinOnDisk(root, file)) || isFolder(root, file) ? undefined : readText(root, file);
  const edits = Object.entries(unfinished(journal, textOf));
  for (const [file, text] of edits) if (text === null && textOf(file) !== undefined) removeFile(root, file);
  for (const [file, text] of edits) {
    if (text === null) continue;
    removeIfEmpty(placeIn(root, file));
    replaceText(root, file, textOf(file), text);
  }
}

/** Finds the new files whose name differs only in case from a file that this action deletes. Throws on any other collision of case. */
function renamedInCase(root: string, { files }: Journal): string[] {
  if (!ignoresCase(root)) return [];
  const written = Object.keys(files).filter((file) => files[file]?.after !== null);
  const twins = twinsAmong(written);
  if (twins) throw twinRefusal(...twins);
  return written.filter((file) => {
    const twin = files[file]?.before === null && twinOnDisk(root, file);
    if (twin && (folded(twin) !== folded(file) || files[twin]?.after !== null)) throw twinRefusal(file, twin);
    return twin;
  });
}

/** Every step that needs disk space or can be refused happens before the journal is written. Only renames and deletions follow. */
export function writeFilesOf(root: string, journal: Journal): void {
  const edits = Object.entries(journal.files);
  const renamed = renamedInCase(root, journal);
  const staged = new Map<string, string>();
  try {
    // A folder that replaces a file cannot be created until that file is deleted, so stage next to the file.
    for (const [file, { after }] of edits)
      if (after !== null)
        staged.set(file, stage(placeIn(root, obstacleTo(root, file)?.relative ?? file), encode(after)));
    for (const [file, { before }] of edits) {
      if (!renamed.includes(file) && !(before === null && isFolder(root, file)))
        checkUnchanged(root, file, before ?? undefined);
      // A rename would succeed even if someone has made the file read-only, so check for that here.
      if (before !== null) fs.accessSync(placeIn(root, file), fs.constants.W_OK);
    }
    writeRecord(journalFile(root), journal);
    for (const [file] of edits) if (!staged.has(file)) removeFile(root, file);
    for (const [file, temporary] of staged) {
      const place = placeIn(root, file);
      removeIfEmpty(place);
      makeFolder(path.dirname(place));
      putInPlace(temporary, place);
    }
  } finally {
    for (const temporary of staged.values()) fs.rmSync(temporary, { force: true });
  }
}
