// How Claude Code identifies a project. It stores memory and approvals by project.
import { basename, dirname, join, resolve } from '../../base/paths/machine-path.ts';
import type { Tree } from '../common/boot/host.ts';
import { isInside, nearestWith, upFrom } from '../common/boot/place.ts';

const LONGEST_SLUG = 200;

export interface Project {
  /** Shared by all worktrees of a repository. Without a repository, it is the folder where Claude Code starts. */
  readonly root: string;
  /** The folders of the main checkout that contain the worktree. */
  readonly checkoutFolders: readonly string[];
}

/** Undefined for an ordinary checkout or a submodule, and for a worktree that its repository does not know. */
function mainCheckout(tree: Tree, checkout: string): string | undefined {
  const follow = (folder: string, name: string, prefix = ''): string | undefined => {
    const text = tree.read(join(folder, name))?.trim();
    return text?.startsWith(prefix) ? tree.stat(resolve(folder, text.slice(prefix.length).trim()))?.real : undefined;
  };
  const own = follow(checkout, '.git', 'gitdir:');
  if (own === undefined || follow(own, 'gitdir') !== tree.stat(join(checkout, '.git'))?.real) return undefined;
  const common = follow(own, 'commondir');
  return common !== undefined && basename(common) === '.git' ? dirname(common) : common;
}

export function projectOf(tree: Tree, cwd: string): Project {
  const checkout = nearestWith(tree, cwd, ['.git']);
  const main = checkout && mainCheckout(tree, checkout);
  if (!checkout || !main) return { root: checkout ?? cwd, checkoutFolders: [] };
  return { root: main, checkoutFolders: upFrom(dirname(checkout)).filter((folder) => isInside(main, folder)) };
}

export function slugOf(project: string): string {
  const slug = project.replace(/[^a-zA-Z0-9]/g, '-');
  if (slug.length <= LONGEST_SLUG) return slug;
  const hash = project.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, LONGEST_SLUG)}-${Math.abs(hash).toString(36)}`;
}

export const usualMemory = (home: string, project: string): string => join(home, 'projects', slugOf(project), 'memory');
