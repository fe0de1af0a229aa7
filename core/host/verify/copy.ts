// Writes and reads the temporary copy. Every link in it points inside it, so nothing done there can affect the original.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import type { Inventory, RecordedContent } from '../../../shared/preview/verify/recording.ts';
import type { TextsByPath } from '../../../shared/runtimes/common/verify/launch.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import type { CopyList } from './copy-list.ts';

const HEAD = 'ref: refs/heads/main\n';

export type PathMapper = (file: string) => string;

/** Maps paths inside `from` to `to`, and all other paths to a separate folder under `root`. */
export const createPathMapper =
  (root: string, from: string, to: string): PathMapper =>
  (file) =>
    isWithin(from, file) ? path.join(to, path.relative(from, file)) : path.join(root, '.outside', path.resolve(file));

function copyFile(original: string, copy: string, root: string, index: number): void {
  // Skip a file that the user cannot read. The comparison with the original reports it later.
  if (!tryOrUndefined(() => (fs.accessSync(original, fs.constants.R_OK), true))) return;
  fs.copyFileSync(original, copy);
  fs.chmodSync(copy, 0o600);
  if (fs.statSync(original).nlink === 1) return;
  // Keep it hard-linked, because a runtime may refuse such a file.
  fs.mkdirSync(path.join(root, '.links'), { recursive: true });
  fs.linkSync(copy, path.join(root, '.links', String(index)));
}

function makeRepository(folder: string): void {
  for (const name of ['objects', 'refs']) fs.mkdirSync(path.join(folder, name), { recursive: true });
  fs.writeFileSync(path.join(folder, 'HEAD'), HEAD);
}

/** Runtimes store trust and memory under the path of the main checkout, which they find through these files. */
function makeWorktree(gitFile: string, repository: string, index: number): void {
  const gitdir = path.join(repository, 'worktrees', String(index));
  writeTexts({
    [gitFile]: `gitdir: ${gitdir}\n`,
    [path.join(gitdir, 'gitdir')]: `${gitFile}\n`,
    [path.join(gitdir, 'commondir')]: '../..\n',
    [path.join(gitdir, 'HEAD')]: HEAD,
  });
}

export function writeCopy(copyList: CopyList, root: string, toCopyPath: PathMapper): void {
  [...copyList.entries].forEach(([original, entry], index) => {
    const copy = toCopyPath(original);
    fs.mkdirSync(entry.kind === 'folder' ? copy : path.dirname(copy), { recursive: true });
    if (entry.kind === 'link') fs.symlinkSync(toCopyPath(entry.target), copy);
    else if (entry.kind === 'file') copyFile(original, copy, root, index);
    else if (entry.kind === 'marker') fs.writeFileSync(copy, '');
    else if (entry.kind === 'repository') makeRepository(copy);
    else if (entry.kind === 'worktree') makeWorktree(copy, toCopyPath(entry.repository), index);
  });
}

export function writeTexts(texts: TextsByPath, toCopyPath: PathMapper = (file) => file): void {
  for (const [file, text] of Object.entries(texts)) {
    fs.mkdirSync(path.dirname(toCopyPath(file)), { recursive: true });
    fs.writeFileSync(toCopyPath(file), text);
  }
}

function readContent(file: string, entry: fs.Dirent): RecordedContent | undefined {
  if (entry.isSymbolicLink()) return { symlink: fs.readlinkSync(file) };
  if (!entry.isFile()) return undefined;
  const bytes = fs.readFileSync(file);
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
}

/** The current contents of a folder in the copy. */
export function readInventory(top: string): Inventory {
  const files: Record<string, RecordedContent> = {};
  const repositories: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      const content = readContent(file, entry);
      if (entry.name === '.git') repositories.push(folder);
      else if (entry.isDirectory()) folders.push(file);
      else if (content !== undefined) files[file] = content;
    }
  }
  return { files, repositories };
}
