// Most disks on macOS and Windows treat names that differ only in letter case as the same name.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { foldCase } from '../../../shared/base/paths/path-rules.ts';

/** Finds an existing file or folder that this disk confuses with `relative`, or with one of its parents. */
export function findCaseConflict(root: string, relative: string): string | undefined {
  const parts = relative.split('/');
  for (const [depth, part] of parts.entries()) {
    const folder = path.join(root, ...parts.slice(0, depth));
    if (!fs.existsSync(path.join(folder, part))) return undefined;
    const alike = fs.readdirSync(folder).filter((name) => foldCase(name) === foldCase(part));
    if (alike.length > 0 && !alike.some((name) => name.normalize() === part.normalize()))
      return [...parts.slice(0, depth), alike[0]].join('/');
  }
  return undefined;
}

export const createCaseConflictError = (file: string, conflict: string): StewardError =>
  new StewardError(
    'refused',
    `${file} cannot be written beside ${conflict}, because this disk ignores the case of names.`,
    'Rename one of them.',
  );

/** Call this before writing a new file. */
export function checkNoCaseConflict(root: string, relative: string): void {
  const conflict = findCaseConflict(root, relative);
  if (conflict) throw createCaseConflictError(relative, conflict);
}
