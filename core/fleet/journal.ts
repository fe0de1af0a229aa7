// An action changes several files and then a ref. Its journal is the moment at which it counts: from then on every
// reader sees all of it, and the next writer finishes whatever a crash left undone.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { withEdits, type Edits, type Files } from '../../shared/files/paths.ts';
import { isCurated } from '../../shared/fleet/layout.ts';
import { replay } from '../../shared/sync/patch.ts';
import { putInPlace, stage } from '../disk/atomic.ts';
import { encode } from '../disk/codec.ts';
import { checkUnchanged, placeIn, readText, removeFile, replaceText } from '../disk/folder.ts';
import { format, readRecord, writeRecord } from '../disk/json.ts';

const textSchema = z.string().nullable();
const journalSchema = z.object({
  format,
  /** Where main was, and the commit that it is to move to. */
  from: z.string().optional(),
  to: z.string(),
  files: z.record(z.string(), z.object({ before: textSchema, after: textSchema })),
});
export type Journal = Omit<z.infer<typeof journalSchema>, 'format'>;

const journalFile = (root: string): string => path.join(root, '.git', 'steward', 'journal.json');

export const readJournal = (root: string): Journal | undefined => readRecord(journalSchema, journalFile(root));
export const clearJournal = (root: string): void => fs.rmSync(journalFile(root), { force: true });

/** Someone may have edited a file since the crash, and that is not lost either. */
function unfinished({ files }: Journal, textOf: (file: string) => string | undefined): Edits {
  return Object.fromEntries(
    Object.entries(files).map(([file, { before, after }]) => {
      const now = textOf(file);
      if (isCurated(file)) return [file, replay(before ?? undefined, after ?? undefined, now) ?? null];
      return [file, now === (before ?? undefined) ? after : (now ?? null)];
    }),
  );
}

/** The fleet's files as they are once the action is whole. */
export const withJournal = (files: Files, journal: Journal | undefined): Files =>
  journal
    ? withEdits(
        files,
        unfinished(journal, (file) => files[file]),
      )
    : files;

export function finishFiles(root: string, journal: Journal): void {
  for (const [file, text] of Object.entries(unfinished(journal, (each) => readText(root, each))))
    replaceText(root, file, readText(root, file), text ?? undefined);
}

/** All that needs room on the disk, or can be refused, comes before the journal. After it there are only renames. */
export function writeFilesOf(root: string, journal: Journal): void {
  const edits = Object.entries(journal.files);
  const staged = new Map<string, string>();
  try {
    for (const [file, { after }] of edits)
      if (after !== null) staged.set(file, stage(placeIn(root, file), encode(after)));
    for (const [file, { before }] of edits) {
      checkUnchanged(root, file, before ?? undefined);
      // A rename would go through even where someone has made the file read-only.
      if (before !== null) fs.accessSync(placeIn(root, file), fs.constants.W_OK);
    }
    writeRecord(journalFile(root), journal);
    for (const [file] of edits) {
      const temporary = staged.get(file);
      if (temporary) putInPlace(temporary, placeIn(root, file));
      else removeFile(root, file);
    }
  } finally {
    for (const temporary of staged.values()) fs.rmSync(temporary, { force: true });
  }
}
