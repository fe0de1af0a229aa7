import os from 'node:os';
import path from 'node:path';
import type { LocalSystem } from './context.ts';
import { getStateFolder } from './state-folder.ts';

/** The one place that interprets environment variables. The command and the desktop app pass the result to the core. */
export function readLocalSystem(env: NodeJS.ProcessEnv): LocalSystem {
  return {
    stateFolder: getStateFolder(env),
    userHome: os.homedir(),
    programFolders: (env.PATH ?? env.Path)?.split(path.delimiter).filter((folder) => path.isAbsolute(folder)),
    isElectron: 'electron' in process.versions,
    remoteToken: env.STEWARD_REMOTE_TOKEN || undefined,
    environment: { ...env },
  };
}
