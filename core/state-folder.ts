import path from 'node:path';
import envPaths from 'env-paths';
import { shortHash } from '../shared/text/hash.ts';

export const stateFolderFrom = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.STEWARD_HOME || envPaths('steward', { suffix: '' }).data);

/** `workspace` is a real path. */
export const membershipFolder = (stateFolder: string, workspace: string): string =>
  path.join(stateFolder, 'workspaces', shortHash(workspace));
