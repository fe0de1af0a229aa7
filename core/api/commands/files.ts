import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { checkPath, findWindowsPathProblem, foldCase } from '../../../shared/base/paths/path-rules.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { applyFileWrites } from '../../fleet/files/write.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { checkNoteStays } from '../../fleet/review/note-edits.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { readText, requireFolder, resolveSafePath } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { command } from './command.ts';

function readExistingText(root: string, file: string): string {
  const text = readText(root, file);
  if (text === undefined)
    throw new StewardError('missing', `${file} does not exist.`, 'It may have been renamed or deleted.');
  return text;
}

/** Most Macs and Windows treat names that differ only in case as the same, and a fleet's files may be sent to either. */
function checkNameAvailable(root: string, file: string): void {
  const refusal = (cause: string): StewardError => new StewardError('refused', cause, 'Choose another name.');
  const parts = file.split('/');
  for (const [depth, part] of parts.entries()) {
    const folder = path.dirname(resolveSafePath(root, parts.slice(0, depth + 1).join('/')));
    const names = tryOrUndefined(() => fs.readdirSync(folder)) ?? [];
    const isFolder = depth < parts.length - 1;
    if (isFolder && names.includes(part)) continue;
    const existingName = names.find((name) => foldCase(name) === foldCase(part));
    if (existingName) throw refusal(`There is already a ${isFolder ? 'folder' : 'file'} called ${existingName} there.`);
    const problem = isFleet(root) && findWindowsPathProblem(part);
    if (problem) throw refusal(`${file} is not a valid name on every machine: ${problem}.`);
  }
}

const fileInput = { root: z.string(), path: z.string() };

export const fileCommands = {
  'files.read': command(z.object(fileInput), (_, input) => ({
    text: readText(requireFolder(input.root), checkPath(input.path)) ?? null,
  })),

  /** `base` is the hash of the text that the edit started from, or null if there was no file. */
  'files.save': command(
    z.object({ ...fileInput, text: z.string(), base: z.string().nullable() }),
    async (context, input) => {
      const file = checkPath(input.path);
      await applyFileWrites(context, input.root, `Edit ${file}`, (root) => {
        const onDisk = readText(root, file);
        if ((onDisk === undefined ? null : shortHash(onDisk)) === input.base) return [[file, onDisk, input.text]];
        throw new StewardError(
          'outdated',
          `${file} changed on disk while you were editing.`,
          'Your draft is kept. Check the merged text, then save again.',
        );
      });
      return { text: readExistingText(requireFolder(input.root), file) };
    },
  ),

  'files.create': command(z.object({ ...fileInput, text: z.string() }), async (context, input) => {
    const file = checkPath(input.path);
    await applyFileWrites(context, input.root, `Create ${file}`, (root) => {
      checkNameAvailable(root, file);
      return [[file, undefined, input.text]];
    });
    return { path: file };
  }),

  'files.rename': command(z.object({ ...fileInput, to: z.string() }), async (context, input) => {
    const [from, to] = [checkPath(input.path), checkPath(input.to)];
    if (isFleet(requireFolder(input.root))) await checkNoteStays(Fleet.read(context, input.root), from, to);
    const move = (old: string, next: string): Promise<void> =>
      applyFileWrites(context, input.root, `Rename ${old} to ${next}`, (root) => {
        const text = readExistingText(root, old);
        checkNameAvailable(root, next);
        return [
          [next, undefined, text],
          [old, text, undefined],
        ];
      });
    // On a disk that ignores case, the old name blocks the new one, so the rename goes through a temporary name.
    const temporary = from !== to && from.toLowerCase() === to.toLowerCase() ? `${to}.renaming.md` : undefined;
    if (temporary) await move(from, temporary);
    await move(temporary ?? from, to);
    return { path: to };
  }),

  /** Restores several files as one action, if each still contains its `seen` text. Null means no file. */
  'files.restore': command(
    z.object({
      root: z.string(),
      files: z.array(z.object({ path: z.string(), seen: z.string().nullable(), text: z.string().nullable() })),
    }),
    async (context, { root, files }) => {
      await applyFileWrites(
        context,
        root,
        'Restore files',
        () => files.map((file) => [checkPath(file.path), file.seen ?? undefined, file.text ?? undefined]),
        { isRestore: true },
      );
      return {};
    },
  ),

  'files.delete': command(z.object(fileInput), async (context, input) => {
    const file = checkPath(input.path);
    let text = '';
    await applyFileWrites(context, input.root, `Delete ${file}`, (root) => [
      [file, (text = readExistingText(root, file)), undefined],
    ]);
    return { text };
  }),
};
