import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { folded, windowsFault } from '../../../shared/base/paths/names.ts';
import { checkPath } from '../../../shared/base/paths/names.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { act } from '../../fleet/files/act.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { existingFolder, placeIn, readText } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { command } from './command.ts';

function existingText(root: string, file: string): string {
  const text = readText(root, file);
  if (text === undefined)
    throw new StewardError('missing', `${file} does not exist.`, 'It may have been renamed or deleted meanwhile.');
  return text;
}

/** Most Macs and Windows treat names that differ only in case as the same, and a fleet's files may be sent to either. */
function checkFree(root: string, file: string): void {
  const refused = (cause: string): StewardError => new StewardError('refused', cause, 'Choose another name.');
  const parts = file.split('/');
  for (const [depth, part] of parts.entries()) {
    const folder = path.dirname(placeIn(root, parts.slice(0, depth + 1).join('/')));
    const names = orNothing(() => fs.readdirSync(folder)) ?? [];
    const isFolder = depth < parts.length - 1;
    if (isFolder && names.includes(part)) continue;
    const taken = names.find((name) => folded(name) === folded(part));
    if (taken) throw refused(`There is already a ${isFolder ? 'folder' : 'file'} called ${taken} there.`);
    const fault = isFleet(root) && windowsFault(part);
    if (fault) throw refused(`${file} could not be written on every machine: ${fault}.`);
  }
}

const place = { root: z.string(), path: z.string() };

export const fileCommands = {
  'files.read': command(z.object(place), (_, input) => ({
    text: readText(existingFolder(input.root), checkPath(input.path)) ?? null,
  })),

  /** `base` is the hash of the text that the edit started from, or null if there was no file. */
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
    // On a disk that ignores case, the old name blocks the new one, so the rename goes through a temporary name.
    const detour = from !== to && from.toLowerCase() === to.toLowerCase() ? `${to}.renaming.md` : undefined;
    if (detour) await move(from, detour);
    await move(detour ?? from, to);
    return { path: to };
  }),

  /** Restores several files as one action, if each still matches `seen`. Null means no file. */
  'files.restore': command(
    z.object({
      root: z.string(),
      files: z.array(z.object({ path: z.string(), seen: z.string().nullable(), text: z.string().nullable() })),
    }),
    async (context, { root, files }) => {
      await act(context, root, 'Put files back', () =>
        files.map((file) => [checkPath(file.path), file.seen ?? undefined, file.text ?? undefined]),
      );
      return {};
    },
  ),

  'files.delete': command(z.object(place), async (context, input) => {
    const file = checkPath(input.path);
    let text = '';
    await act(context, input.root, `Delete ${file}`, (root) => [[file, (text = existingText(root, file)), undefined]]);
    return { text };
  }),
};
