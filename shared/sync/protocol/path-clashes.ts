// A name cannot be both a file and a folder, on a disk or in a git tree.
import { listPathsInFolder, pickByKey, type Files } from '../../base/paths/files.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { holdEdit } from '../merge/held-changes.ts';
import { withWantedFiles, type Snapshot } from './snapshot.ts';

const getParentFolders = (path: string): string[] => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** The files that prevent a file at this path: one named like a folder above it, or any in a folder of its name. */
export const findPathClashes = (files: Files, path: string): string[] => [
  ...getParentFolders(path).filter((folder) => folder in files),
  ...listPathsInFolder(files, `${path}/`),
];

/** Finds a clash in a fleet, where an agent's own files and the shared files end up in the same workspace. */
export function findFleetPathClash(files: Files, agents: readonly string[], path: string): string | undefined {
  const owners = [SHARED_FOLDER, ...agents.map(getAgentFolder)];
  const own = owners.find((folder) => path.startsWith(folder));
  const folders = own === undefined ? [''] : own === SHARED_FOLDER ? owners : [own, SHARED_FOLDER];
  return folders.flatMap((folder) => findPathClashes(files, folder + path.slice(own?.length)))[0];
}

/** Holds the agent's files that block a file that sync must write, which removes them from the disk. */
export function holdClashingFiles(snapshot: Snapshot, origin: string): Snapshot {
  const missing = Object.keys(snapshot.found).filter((path) => snapshot.found[path] === null);
  const inTheWay = new Set(missing.flatMap((path) => findPathClashes(snapshot.files, path)));
  // If two clashing files are both missing, the outer file wins over the one inside a folder of that name.
  for (const path of missing)
    if (!getParentFolders(path).some((folder) => missing.includes(folder))) inTheWay.delete(path);
  if (inTheWay.size === 0) return snapshot;
  const files = pickByKey(snapshot.files, (path) => !inTheWay.has(path));
  const held = [...inTheWay].map((path) => holdEdit(origin, 'clash', path, undefined, snapshot.files[path]));
  return withWantedFiles(snapshot, files, held);
}

/** If one computer has a file and the other a folder of the same name, renames the file so that both are kept. */
export function renameClashingFiles(files: Files): Files {
  const folders = new Set(Object.keys(files).flatMap(getParentFolders));
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => {
      let name = path;
      while (folders.has(name) || (name !== path && name in files)) name = name.replace(/(?:\.[^./]*)?$/, '-file$&');
      return [name, text];
    }),
  );
}
