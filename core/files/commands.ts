import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../shared/errors.ts';
import { baseName, checkPath } from '../../shared/files/paths.ts';
import { isCurated } from '../../shared/fleet/layout.ts';
import { isAlwaysShared } from '../../shared/fleet/render.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { command } from '../command.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from '../disk/atomic.ts';
import { encode } from '../disk/codec.ts';
import { existingFolder, placeIn, readText, replaceText } from '../disk/folder.ts';
import { Fleet, isFleet } from '../fleet/fleet.ts';
import { undoable } from '../fleet/undo.ts';

/** A file to write or delete, with the text that it must still hold. Undefined stands for no file. */
type Step = readonly [file: string, seen: string | undefined, text: string | undefined];

/** In a fleet each action is a commit. A plain folder has no history, so there the text that gives way is kept in Steward's own folder. */
async function act(
  context: Context,
  folder: string,
  subject: string,
  steps: (root: string) => readonly Step[],
): Promise<void> {
  const root = existingFolder(folder);
  if (!isFleet(root)) {
    for (const [file, seen, text] of steps(root)) {
      const name = `${context.now().toISOString().replaceAll(':', '-')}-${baseName(file).slice(-100)}`;
      if (seen !== undefined)
        writeAtomically(path.join(context.stateFolder, 'replaced', shortHash(root), name), encode(seen), 0o600);
      replaceText(root, file, seen, text);
    }
    return;
  }
  await Fleet.edit(context, root, async (fleet) => {
    const edits = steps(root).map(([file, , text]) => {
      if (!isCurated(file))
        throw new StewardError(
          'refused',
          `${file} is not among the fleet's files.`,
          'Use a path under shared/, or under agents/ and an agent’s name.',
        );
      if (text !== undefined && !(file in fleet.files) && isAlwaysShared(file.replace(/^agents\/[^/]+\//, ''))) {
        throw new StewardError(
          'refused',
          `${baseName(file)} is shared by all agents, so one cannot have its own.`,
          'Edit the shared file instead.',
        );
      }
      return [file, text ?? null] as const;
    });
    await fleet.change(Object.fromEntries(edits), undoable(subject, 'edit'));
  });
}

function existingText(root: string, file: string): string {
  const text = readText(root, file);
  if (text === undefined)
    throw new StewardError('missing', `${file} does not exist.`, 'It may have been renamed or deleted meanwhile.');
  return text;
}

/** Names that differ only in case are one file on most Macs and on Windows. */
function checkFree(root: string, file: string): void {
  const folder = path.dirname(placeIn(root, file));
  const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
  const taken = names.find((name) => name.toLowerCase() === baseName(file).toLowerCase());
  if (taken)
    throw new StewardError('refused', `There is already a file called ${taken} there.`, 'Choose another name.');
}

const place = { root: z.string(), path: z.string() };

export const fileCommands = {
  'files.read': command(z.object(place), (_, input) => ({
    text: readText(existingFolder(input.root), checkPath(input.path)) ?? null,
  })),

  /** `base` is the hash of the text that the edit started from; null if there was no file. */
  'files.save': command(
    z.object({ ...place, text: z.string(), base: z.string().nullable() }),
    async (context, input) => {
      const file = checkPath(input.path);
      await act(context, input.root, `Edit ${file}`, (root) => {
        const seen = readText(root, file);
        if ((seen === undefined ? null : shortHash(seen)) === input.base) return [[file, seen, input.text]];
        throw new StewardError(
          'outdated',
          `${file} changed on disk while you were editing.`,
          'Your draft is kept. Look at the merged text, then save again.',
        );
      });
      return { text: existingText(existingFolder(input.root), file) };
    },
  ),

  'files.create': command(z.object({ ...place, text: z.string() }), async (context, input) => {
    const file = checkPath(input.path);
    await act(context, input.root, `Create ${file}`, (root) => {
      checkFree(root, file);
      return [[file, undefined, input.text]];
    });
    return { path: file };
  }),

  'files.rename': command(z.object({ ...place, to: z.string() }), async (context, input) => {
    const [from, to] = [checkPath(input.path), checkPath(input.to)];
    const move = (old: string, next: string): Promise<void> =>
      act(context, input.root, `Rename ${old} to ${next}`, (root) => {
        const text = existingText(root, old);
        checkFree(root, next);
        return [
          [next, undefined, text],
          [old, text, undefined],
        ];
      });
    // On a disk that ignores case, the old name is in the way of the new.
    const detour = from !== to && from.toLowerCase() === to.toLowerCase() ? `${to}.renaming.md` : undefined;
    if (detour) await move(from, detour);
    await move(detour ?? from, to);
    return { path: to };
  }),

  'files.delete': command(z.object(place), async (context, input) => {
    const file = checkPath(input.path);
    let text = '';
    await act(context, input.root, `Delete ${file}`, (root) => [[file, (text = existingText(root, file)), undefined]]);
    return { text };
  }),
};
