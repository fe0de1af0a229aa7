// Makes an action atomic, although it changes several files and then a ref. The action counts as done once its journal
// is written. From then on, every reader sees all of it, and the next writer finishes whatever a crash left undone.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { findCaseCollision, foldCase } from '../../../shared/base/paths/path-rules.ts';
import { replayEdit } from '../../../shared/sync/merge/patch.ts';
import { commitStagedFile, stageFile } from '../../platform/disk/atomic.ts';
import { encodeText } from '../../platform/disk/codec.ts';
import { checkUnchanged, readText, removeFile, replaceText, resolveSafePath } from '../../platform/disk/folder.ts';
import { formatSchema, readRecord, writeRecord } from '../../platform/disk/json.ts';
import { createCaseConflictError, findCaseConflict } from '../../platform/disk/letter-case.ts';
import { findObstacle, removeIfEmpty } from '../../platform/disk/obstacle.ts';
import { makeFolder } from '../../platform/disk/owner.ts';
import { getLocalFile } from './git-folder.ts';

const textSchema = z.string().nullable();
const journalSchema = z.object({
  format: formatSchema,
  /** The commit that main was at, and the commit that it moves to. */
  from: z.string().optional(),
  to: z.string(),
  files: z.record(z.string(), z.object({ before: textSchema, after: textSchema })),
});
export type FleetJournal = Omit<z.infer<typeof journalSchema>, 'format'>;

const getJournalFile = (root: string): string => getLocalFile(root, 'journal.json');

export const readJournal = (root: string): FleetJournal | undefined => readRecord(journalSchema, getJournalFile(root));
export const clearJournal = (root: string): void => fs.rmSync(getJournalFile(root), { force: true });

/** Keeps any edits that someone has made to the files since the crash. */
function getRemainingEdits({ files }: FleetJournal, getText: (file: string) => string | undefined): Edits {
  return Object.fromEntries(
    Object.entries(files).map(([file, { before, after }]) => {
      const currentText = getText(file);
      if (isContentFile(file)) return [file, replayEdit(before ?? undefined, after ?? undefined, currentText) ?? null];
      return [file, currentText === (before ?? undefined) ? after : (currentText ?? null)];
    }),
  );
}

/** Returns the fleet's files as they will be when the action is finished. */
export function withJournal(files: Files, journal: FleetJournal | undefined): Files {
  const edits = journal && getRemainingEdits(journal, (file) => files[file]);
  return edits ? withEdits(files, edits) : files;
}

const isCaseInsensitive = (root: string): boolean => fs.existsSync(path.join(root, '.GIT'));

const isFolder = (root: string, file: string): boolean => findObstacle(root, file)?.kind === 'folder';

/** Deletes before it writes. On a case-insensitive disk, a file whose name changes only in case would otherwise block itself. */
export function finishJournaledWrites(root: string, journal: FleetJournal): void {
  const ignoresCase = isCaseInsensitive(root);
  const getText = (file: string): string | undefined =>
    (ignoresCase && findCaseConflict(root, file)) || isFolder(root, file) ? undefined : readText(root, file);
  const edits = Object.entries(getRemainingEdits(journal, getText));
  for (const [file, text] of edits) if (text === null && getText(file) !== undefined) removeFile(root, file);
  for (const [file, text] of edits) {
    if (text === null) continue;
    removeIfEmpty(resolveSafePath(root, file));
    replaceText(root, file, getText(file), text);
  }
}

/** Finds the new files whose name differs only in case from a file that this action deletes. Throws on any other collision of case. */
function findCaseRenames(root: string, { files }: FleetJournal): string[] {
  if (!isCaseInsensitive(root)) return [];
  const filesToWrite = Object.keys(files).filter((file) => files[file]?.after !== null);
  const collision = findCaseCollision(filesToWrite);
  if (collision) throw createCaseConflictError(...collision);
  return filesToWrite.filter((file) => {
    const otherCase = files[file]?.before === null && findCaseConflict(root, file);
    if (otherCase && (foldCase(otherCase) !== foldCase(file) || files[otherCase]?.after !== null))
      throw createCaseConflictError(file, otherCase);
    return otherCase;
  });
}

/** Every step that needs disk space or can be refused happens before the journal is written. Only renames and deletions follow. */
export function writeJournaledFiles(root: string, journal: FleetJournal): void {
  const edits = Object.entries(journal.files);
  const renamed = findCaseRenames(root, journal);
  const staged = new Map<string, string>();
  try {
    // A folder that replaces a file cannot be created until that file is deleted, so stage next to the file.
    for (const [file, { after }] of edits) {
      if (after === null) continue;
      const nextTo = findObstacle(root, file)?.relative ?? file;
      staged.set(file, stageFile(resolveSafePath(root, nextTo), encodeText(after)));
    }
    for (const [file, { before }] of edits) {
      if (!renamed.includes(file) && !(before === null && isFolder(root, file)))
        checkUnchanged(root, file, before ?? undefined);
      // A rename would succeed even if someone has made the file read-only, so check for that here.
      if (before !== null) fs.accessSync(resolveSafePath(root, file), fs.constants.W_OK);
    }
    writeRecord(getJournalFile(root), journal);
    for (const [file] of edits) if (!staged.has(file)) removeFile(root, file);
    for (const [file, temporary] of staged) {
      const target = resolveSafePath(root, file);
      removeIfEmpty(target);
      makeFolder(path.dirname(target));
      commitStagedFile(temporary, target);
    }
  } finally {
    for (const temporary of staged.values()) fs.rmSync(temporary, { force: true });
  }
}
