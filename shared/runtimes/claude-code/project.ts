// How Claude Code identifies a project. It stores memory and approvals by project.
import { basename, dirname, join, resolve } from '../../base/paths/machine-path.ts';
import type { FileTree } from '../common/boot/host.ts';
import { findNearestFolder, isInsideFolder, listFoldersUpward } from '../common/boot/location.ts';

const MAX_SLUG_LENGTH = 200;

export interface ClaudeProject {
  /** Shared by all worktrees of a repository. Without a repository, it is the folder where Claude Code starts. */
  readonly root: string;
  /** The folders of the main checkout that contain the worktree. */
  readonly checkoutFolders: readonly string[];
}

/** Undefined for an ordinary checkout or a submodule, and for a worktree that is not registered in its repository. */
function findMainCheckout(tree: FileTree, checkout: string): string | undefined {
  const readPath = (folder: string, name: string, prefix = ''): string | undefined => {
    const text = tree.read(join(folder, name))?.trim();
    return text?.startsWith(prefix) ? tree.stat(resolve(folder, text.slice(prefix.length).trim()))?.real : undefined;
  };
  const gitDir = readPath(checkout, '.git', 'gitdir:');
  if (gitDir === undefined || readPath(gitDir, 'gitdir') !== tree.stat(join(checkout, '.git'))?.real) return undefined;
  const commonDir = readPath(gitDir, 'commondir');
  return commonDir !== undefined && basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

export function findClaudeProject(tree: FileTree, cwd: string): ClaudeProject {
  const checkout = findNearestFolder(tree, cwd, ['.git']);
  const main = checkout && findMainCheckout(tree, checkout);
  if (!checkout || !main) return { root: checkout ?? cwd, checkoutFolders: [] };
  return {
    root: main,
    checkoutFolders: listFoldersUpward(dirname(checkout)).filter((folder) => isInsideFolder(main, folder)),
  };
}

export function getClaudeProjectSlug(project: string): string {
  const slug = project.replace(/[^a-zA-Z0-9]/g, '-');
  if (slug.length <= MAX_SLUG_LENGTH) return slug;
  const hash = project.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${slug.slice(0, MAX_SLUG_LENGTH)}-${Math.abs(hash).toString(36)}`;
}

export const getClaudeMemoryFolder = (home: string, project: string): string =>
  join(home, 'projects', getClaudeProjectSlug(project), 'memory');
