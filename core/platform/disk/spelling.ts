// Most Macs and Windows take names that differ only in case for one name.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { folded } from '../../../shared/base/paths/names.ts';

/** The file or folder on the way to `relative` that this disk takes for it, though it is written in another case. */
export function twinOnDisk(root: string, relative: string): string | undefined {
  const parts = relative.split('/');
  for (const [depth, part] of parts.entries()) {
    const folder = path.join(root, ...parts.slice(0, depth));
    if (!fs.existsSync(path.join(folder, part))) return undefined;
    const alike = fs.readdirSync(folder).filter((name) => folded(name) === folded(part));
    if (alike.length > 0 && !alike.some((name) => name.normalize() === part.normalize()))
      return [...parts.slice(0, depth), alike[0]].join('/');
  }
  return undefined;
}

export const twinRefusal = (file: string, twin: string): StewardError =>
  new StewardError(
    'refused',
    `${file} cannot be written beside ${twin}, since this disk ignores the case of names.`,
    'Rename one of them.',
  );

/** Before a new file is written. */
export function checkNoTwin(root: string, relative: string): void {
  const twin = twinOnDisk(root, relative);
  if (twin) throw twinRefusal(relative, twin);
}
