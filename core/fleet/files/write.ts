import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { baseName, type Edits } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { getRuleRenameEdit } from '../../../shared/sync/fleet/config-rules.ts';
import { isAlwaysShared } from '../../../shared/sync/fleet/render.ts';
import type { Context } from '../../platform/context.ts';
import { checkUnchanged, removeFile, replaceText, requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { saveReplacedCopy } from '../../platform/disk/replaced.ts';
import { scanFolder } from '../../platform/disk/scan.ts';
import { Fleet } from '../repository/fleet.ts';
import { withRestoredNotes } from '../review/note-edits.ts';

/** A file to write or delete, with the text that it must still contain. Undefined means that the file does not exist. */
export type FileWrite = readonly [file: string, expectedText: string | undefined, text: string | undefined];

/** Checks all writes first, so that none is made if a later one would be refused. */
function checkWrites(root: string, writes: readonly FileWrite[]): readonly FileWrite[] {
  for (const [file, expectedText] of writes) checkUnchanged(root, file, expectedText);
  return writes;
}

/** If the writes rename a file, returns the edit that makes its standing rules follow. */
function getSettingsEdit(fleet: Fleet, writes: readonly FileWrite[]): Edits {
  const [from, oldText] = writes.find(([, , text]) => text === undefined) ?? [];
  const [to] = writes.find(([, expectedText, text]) => expectedText === undefined && text === oldText) ?? [];
  return from && to ? getRuleRenameEdit(fleet, from, to) : {};
}

/** In a fleet the writes become one commit. A plain folder has no history, so each replaced text is copied to Steward's own folder. */
export async function applyFileWrites(
  context: Context,
  folder: string,
  subject: string,
  getWrites: (root: string) => readonly FileWrite[],
  { isRestore = false } = {},
): Promise<void> {
  const root = requireFolder(folder);
  if (!isFleet(root)) {
    for (const [file, expectedText, text] of checkWrites(root, getWrites(root))) {
      if (expectedText !== undefined) saveReplacedCopy(context, root, file, expectedText);
      replaceText(root, file, expectedText, text);
      const parentFolder = path.dirname(path.join(root, file));
      for (const stray of scanFolder(parentFolder, { enters: () => false, includes: () => false }).temporaryFiles)
        removeFile(parentFolder, stray);
    }
    return;
  }
  await Fleet.edit(context, root, async (fleet) => {
    const writes = checkWrites(root, getWrites(root));
    const edits = writes.map(([file, , text]) => {
      if (!isContentFile(file) && file !== CONFIG_FILE)
        throw new StewardError(
          'refused',
          `${file} is not one of the fleet's files.`,
          'Use a path under shared/, or under agents/ and an agent’s name.',
        );
      if (text !== undefined && !(file in fleet.files) && isAlwaysShared(file.replace(/^agents\/[^/]+\//, ''))) {
        throw new StewardError(
          'refused',
          `${baseName(file)} is shared by all agents, so an agent cannot have its own copy.`,
          'Edit the shared file instead.',
        );
      }
      return [file, text ?? null] as const;
    });
    // A file that contains a secret is never committed, so only a copy can keep its text.
    await fleet.commit();
    for (const [file] of edits)
      if (fleet.withheldSecrets.has(file)) saveReplacedCopy(context, root, file, fleet.files[file] ?? '');
    const texts = { ...getSettingsEdit(fleet, writes), ...Object.fromEntries(edits) };
    await fleet.commitUndoable(isRestore ? await withRestoredNotes(fleet, texts) : texts, subject);
  });
}
