import path from 'node:path';
import { shortHash } from '../../../shared/base/text/hash.ts';

/** Where a machine keeps what it knows of a workspace, given by its real path. */
export const membershipFolder = (stateFolder: string, workspace: string): string =>
  path.join(stateFolder, 'workspaces', shortHash(workspace));
