// Gives a boot profile read-only access to this machine.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { join, normalize, resolve } from '../../../shared/base/paths/machine-path.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import type { FileStat, Host } from '../../../shared/runtimes/common/boot/host.ts';
import { isInsideFolder } from '../../../shared/runtimes/common/boot/location.ts';
import { RUNTIMES } from '../../../shared/runtimes/runtimes.ts';
import { pickVariables, type LocalSystem } from '../../platform/context.ts';
import { decodeText } from '../../platform/disk/codec.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin, requireFolder } from '../../platform/disk/folder.ts';

export interface HostOptions {
  /** The runtime's own config. */
  readonly config?: string | undefined;
  /** The agent's home folder, if it is not this user's. */
  readonly home?: string | undefined;
  /** Where in the workspace the runtime starts. */
  readonly cwd?: string | undefined;
  /** The workspace's path on the agent's machine, if this folder is a copy. */
  readonly at?: string | undefined;
}

/** `readdir` sorts the names, but some runtimes see them in the file system's own order. */
function readUnsortedNames(folder: string): string[] {
  const directory = fs.opendirSync(folder);
  try {
    const names: string[] = [];
    for (let entry = directory.readSync(); entry && names.length <= LIMITS.folderEntries; entry = directory.readSync())
      names.push(entry.name);
    return names;
  } finally {
    directory.closeSync();
  }
}

function resolveStartFolder(workspace: string, subfolder: string): string {
  const cwd = requireFolder(resolve(workspace, subfolder));
  if (isWithin(workspace, cwd)) return normalize(cwd);
  throw new StewardError('invalid', `${cwd} is not inside ${workspace}.`, 'Choose a folder inside the workspace.');
}

const RUNTIME_VARIABLES = RUNTIMES.flatMap(({ variables }) => variables);

export const getRuntimeVariables = (system: LocalSystem): Readonly<Record<string, string>> =>
  system.runtimeVariables ?? pickVariables(system, RUNTIME_VARIABLES);

/** `workspace` must be a real path, with links resolved. */
export function createHost(system: LocalSystem, workspace: string, options: HostOptions = {}): Host {
  const local = normalize(workspace);
  const at = normalize(options.at ?? workspace);
  const replacePrefix = (path: string, from: string, to: string): string =>
    isInsideFolder(from, path) ? join(to, path.slice(from.length)) : path;
  let accesses = 0;
  const createLimitError = (path: string): StewardError =>
    new StewardError(
      'limit',
      `The boot of ${workspace} reaches more than ${formatNumber(LIMITS.folderEntries)} files and folders.`,
      `Look for a link that leads into a large folder, near ${path}.`,
    );
  const toLocalPath = (path: string): string => {
    if (++accesses > LIMITS.folderEntries) throw createLimitError(path);
    return replacePrefix(path, at, local);
  };

  function stat(path: string): FileStat | undefined {
    const file = toLocalPath(path);
    return tryOrUndefined(() => {
      const stats = fs.statSync(file);
      const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other';
      return { kind, real: replacePrefix(normalize(fs.realpathSync(file)), local, at), bytes: stats.size };
    });
  }

  return {
    workspace: options.at ?? workspace,
    local,
    cwd: options.cwd === undefined ? at : replacePrefix(resolveStartFolder(workspace, options.cwd), local, at),
    userHome: normalize(options.home === undefined ? system.userHome : requireFolder(options.home)),
    config: options.config && normalize(options.config),
    env: options.home === undefined ? getRuntimeVariables(system) : {},
    stat,
    read(path) {
      const stats = stat(path);
      // Reading a named pipe would block forever.
      if (stats?.kind !== 'file' || stats.bytes > LIMITS.fileBytes) return undefined;
      const file = toLocalPath(path);
      return tryOrUndefined(() => decodeText(fs.readFileSync(file)));
    },
    list(path) {
      const folder = toLocalPath(path);
      const names = tryOrUndefined(() => readUnsortedNames(folder)) ?? [];
      if (names.length > LIMITS.folderEntries) throw createLimitError(path);
      return names;
    },
  };
}
