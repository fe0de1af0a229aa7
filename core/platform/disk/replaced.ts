// Keeps copies of texts that Steward replaced or deleted and that are in no history.
import fs from 'node:fs';
import path from 'node:path';
import { normalize } from 'pathe';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { upFrom } from '../../../shared/runtimes/common/boot/place.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from './atomic.ts';
import { decode, encode } from './codec.ts';
import { orNothing } from './errors.ts';

export interface Copy {
  readonly id: string;
  /** When the text was replaced. */
  readonly time: string;
  /** The file that contained the text. */
  readonly path: string;
  /** Where the copy is. */
  readonly keptAt: string;
}

/** A folder named by time and hash, then the file's path. Format 1 used a dash and the file's name instead of the path. */
const COPY_NAME = /^([\d-]+T\d\d)-(\d\d)-([\d.]+Z)-\w{4}[/-]((?:.+\/)?[^./][^/]*)$/;

const copiesFolder = (context: Context, root: string): string =>
  path.join(context.stateFolder, 'replaced', shortHash(root));

export function keepReplaced(context: Context, root: string, file: string, text: string): void {
  const name = `${context.now().toISOString().replaceAll(':', '-')}-${shortHash(text).slice(0, 4)}`;
  writeAtomically(path.join(copiesFolder(context, root), name, file), encode(text), 0o600);
}

function copiesMadeIn(context: Context, opened: string, root: string): Copy[] {
  const folder = copiesFolder(context, opened);
  const entries = orNothing(() => fs.readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const keptAt = path.join(entry.parentPath, entry.name);
    const name = normalize(path.relative(folder, keptAt));
    const [, hour, minute, second, file] = COPY_NAME.exec(name) ?? [];
    if (!file || !entry.isFile()) return [];
    const relative = normalize(path.relative(root, path.join(opened, file)));
    return { id: shortHash(name), time: `${hour}:${minute}:${second}`, path: relative, keptAt };
  });
}

/** Newest first. `only` is a file, or a folder that ends in `/`. Copies are stored per opened folder, so all parents are searched. */
export function replacedIn(context: Context, root: string, only = ''): Copy[] {
  const isWanted = (file: string): boolean =>
    /(?:^|\/)$/.test(only) ? file.startsWith(only) && !file.startsWith('../') : file === only;
  return upFrom(normalize(path.resolve(root, only)))
    .flatMap((opened) => copiesMadeIn(context, path.resolve(opened), root))
    .filter((copy) => isWanted(copy.path))
    .toSorted((a, b) => b.time.localeCompare(a.time));
}

export const textOfCopy = ({ keptAt }: Copy): string => decode(fs.readFileSync(keptAt));
