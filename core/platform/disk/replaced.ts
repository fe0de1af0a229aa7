// Keeps copies of texts that Steward replaced or deleted and that are in no history.
import fs from 'node:fs';
import path from 'node:path';
import { normalize } from 'pathe';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import type { Context } from '../context.ts';
import { writeAtomically } from './atomic.ts';
import { decodeText, encodeText } from './codec.ts';
import { tryOrUndefined } from './errors.ts';

export interface ReplacedCopy {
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

const getCopiesFolder = (context: Context, root: string): string =>
  path.join(context.stateFolder, 'replaced', shortHash(root));

export function saveReplacedCopy(context: Context, root: string, file: string, text: string): void {
  const name = `${context.now().toISOString().replaceAll(':', '-')}-${shortHash(text).slice(0, 4)}`;
  writeAtomically(path.join(getCopiesFolder(context, root), name, file), encodeText(text), 0o600);
}

function readCopiesFolder(context: Context, openedFolder: string, root: string): ReplacedCopy[] {
  const folder = getCopiesFolder(context, openedFolder);
  const entries = tryOrUndefined(() => fs.readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const keptAt = path.join(entry.parentPath, entry.name);
    const name = normalize(path.relative(folder, keptAt));
    const [, hour, minute, second, file] = COPY_NAME.exec(name) ?? [];
    if (!file || !entry.isFile()) return [];
    const relative = normalize(path.relative(root, path.join(openedFolder, file)));
    return { id: shortHash(name), time: `${hour}:${minute}:${second}`, path: relative, keptAt };
  });
}

/** Newest first. `pathFilter` is a file, or a folder that ends in `/`. Copies are stored per opened folder, so all parents are searched. */
export function listReplacedCopies(context: Context, root: string, pathFilter = ''): ReplacedCopy[] {
  const isWanted = (file: string): boolean =>
    /(?:^|\/)$/.test(pathFilter) ? file.startsWith(pathFilter) && !file.startsWith('../') : file === pathFilter;
  return listFoldersUpward(normalize(path.resolve(root, pathFilter)))
    .flatMap((openedFolder) => readCopiesFolder(context, path.resolve(openedFolder), root))
    .filter((copy) => isWanted(copy.path))
    .toSorted((a, b) => b.time.localeCompare(a.time));
}

export const readReplacedCopy = ({ keptAt }: ReplacedCopy): string => decodeText(fs.readFileSync(keptAt));
