import { join, normalize, relative } from '../../../base/paths/machine-path.ts';
import { getRuntimeRoot, type FileTree, type MachineLayout, type RootFolders } from './host.ts';

/** Where a coding agent starts. */
export interface AgentLocation {
  readonly workspace: string;
  readonly cwd: string;
  readonly userHome: string;
  /** `roots` are as the runtime writes them. `realRoots` have their links resolved. */
  readonly roots: RootFolders;
  readonly realRoots: RootFolders;
}

export const getAgentLocation = (workspace: string, { cwd, userHome, roots, seen }: MachineLayout): AgentLocation => ({
  workspace: normalize(workspace),
  cwd,
  userHome,
  roots,
  realRoots: Object.fromEntries(Object.entries(roots).map(([root, folder]) => [root, seen[folder]?.real ?? folder])),
});

export const isInsideFolder = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

/** The folder itself, then each of its ancestors. The path must be absolute and normalized. */
export function listFoldersUpward(folder: string): string[] {
  const folders = [folder];
  for (let end = folder.length - 2; end >= 0; end--) {
    if (folder[end] !== '/') continue;
    const parent = folder.slice(0, end);
    folders.push(/^(?:[a-z]:)?$/i.test(parent) ? `${parent}/` : parent);
  }
  return [...new Set(folders)];
}

/** From `start` up to `top`, which must be `start` or one of its ancestors. */
export function listFoldersBetween(start: string, top: string): string[] {
  const folders = listFoldersUpward(start);
  return folders.slice(0, folders.indexOf(top) + 1);
}

/** The nearest folder, from `start` upwards, that contains one of these names. */
export const findNearestFolder = (tree: FileTree, start: string, names: readonly string[]): string | undefined =>
  listFoldersUpward(start).find((folder) => names.some((name) => tree.stat(join(folder, name))));

/** Steward's name for a file: its path under a root, in the workspace or in the home folder, or else its absolute path. */
export function toBootName({ workspace, userHome, realRoots: roots }: AgentLocation, path: string): string {
  const folders = [
    [roots['@memory'], '@memory/'],
    [roots['@home'], '@home/'],
    [workspace, ''],
    [userHome, '~/'],
  ] as const;
  const [folder, prefix] = folders.find(([each]) => each !== undefined && isInsideFolder(each, path)) ?? [];
  return folder === undefined ? path : prefix + relative(folder, path);
}

/** Undefined for a name under a root that this machine does not have. */
export function resolveBootName(location: AgentLocation, name: string): string | undefined {
  const { workspace, userHome, realRoots: roots } = location;
  const root = getRuntimeRoot(name);
  if (root) return roots[root] && join(roots[root], name.slice(root.length));
  if (name.startsWith('~/')) return join(userHome, name.slice(1));
  return /^(?:[a-z]:)?\//i.test(name) ? name : join(workspace, name);
}
