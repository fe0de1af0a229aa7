import path from 'node:path';
import envPaths from 'env-paths';

export const getStateFolder = (env: NodeJS.ProcessEnv): string =>
  path.resolve(env.STEWARD_HOME || envPaths('steward', { suffix: '' }).data);
