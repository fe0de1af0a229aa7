// The list of the user's files and folders to copy. Nothing here writes.
import fs from 'node:fs';
import path from 'node:path';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';

/** A `marker` is a file whose content does not matter, so it is copied empty. */
export type CopyEntry =
  | { readonly kind: 'folder' | 'file' | 'marker' | 'repository' }
  | { readonly kind: 'link'; readonly target: string }
  | { readonly kind: 'worktree'; readonly repository: string };

/** Never copied: runtimes read environment variables from these files, which can include keys and programs to run. */
const ENV_FILE = /\/\.env(?:\.[^/]*)?$/;

/** Undefined for a submodule, whose `.git` is a file too. */
const findWorktreeRepository = (gitFile: string): string | undefined =>
  tryOrUndefined(() => {
    const pointer = fs.readFileSync(gitFile, 'utf8');
    const gitdir = path.resolve(path.dirname(gitFile), pointer.replace(/^gitdir:/, '').trim());
    return fs.realpathSync(path.resolve(gitdir, fs.readFileSync(path.join(gitdir, 'commondir'), 'utf8').trim()));
  });

/** Files and folders by their real paths, and every link on the path to one of them. */
export class CopyList {
  readonly entries = new Map<string, CopyEntry>();

  constructor(private readonly neverCopied: RegExp) {}

  add(file: string, kind: 'file' | 'marker' = 'file'): void {
    if (this.isForbidden(file)) return;
    if (path.basename(file) === '.git') return this.addRepository(file);
    const real = this.follow(file);
    const stats = real === undefined ? undefined : tryOrUndefined(() => fs.statSync(real));
    if (real === undefined || !stats || this.isForbidden(real)) return;
    if (stats.isDirectory() && !this.entries.has(real)) this.entries.set(real, { kind: 'folder' });
    if (!stats.isFile() || this.entries.get(real)?.kind === 'file') return;
    this.entries.set(real, { kind: isMarkdown(file) ? 'file' : kind });
  }

  /** The deepest folder that contains all entries, and has each of `folders` strictly inside it. */
  getCommonFolder(folders: readonly string[]): string {
    const paths = [...folders, ...this.entries.keys()].map((each) => path.dirname(each));
    return paths.reduce(findCommonFolder);
  }

  /** The main checkout of each worktree. */
  listCheckouts(): string[] {
    return [...this.entries.values()].flatMap((entry) =>
      entry.kind === 'worktree' ? [path.dirname(entry.repository)] : [],
    );
  }

  private isForbidden(file: string): boolean {
    return ENV_FILE.test(file) || this.neverCopied.test(file) || file.includes('/.git/');
  }

  /** A real repository has hooks, and a config that can name programs to run. So the copy gets an empty one, which still marks the project root. */
  private addRepository(file: string): void {
    const stats = tryOrUndefined(() => fs.statSync(file));
    const parent = stats && this.follow(path.dirname(file));
    if (!stats || parent === undefined) return;
    const here = path.join(parent, '.git');
    const repository = stats.isFile() ? findWorktreeRepository(file) : undefined;
    const isRepository = stats.isFile() || fs.existsSync(path.join(file, 'HEAD'));
    if (repository === undefined) this.entries.set(here, { kind: isRepository ? 'repository' : 'folder' });
    else this.entries.set(repository, { kind: 'repository' }).set(here, { kind: 'worktree', repository });
  }

  private follow(file: string): string | undefined {
    const parent = path.dirname(file);
    if (parent === file) return file;
    const folder = this.follow(parent);
    if (folder === undefined) return undefined;
    const here = path.join(folder, path.basename(file));
    const stats = tryOrUndefined(() => fs.lstatSync(here));
    if (!stats?.isSymbolicLink()) return stats && here;
    if (!this.entries.has(here)) {
      const target = path.resolve(folder, fs.readlinkSync(here));
      this.entries.set(here, { kind: 'link', target });
      this.follow(target);
    }
    return tryOrUndefined(() => fs.realpathSync(here));
  }
}

function findCommonFolder(a: string, b: string): string {
  return isWithin(a, b) ? a : findCommonFolder(path.dirname(a), b);
}
