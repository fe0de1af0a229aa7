import os from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';
import type { Machine } from './context.ts';

/** For the shells, which pass the result in: the one place that gives environment variables their meaning. */
export function machineFrom(env: NodeJS.ProcessEnv): Machine {
  const stateDir = env.OPENCLAW_STATE_DIR && path.join(env.OPENCLAW_STATE_DIR, 'openclaw.json');
  return {
    stateFolder: path.resolve(env.STEWARD_HOME || envPaths('steward', { suffix: '' }).data),
    userHome: os.homedir(),
    openClawConfig: env.OPENCLAW_CONFIG_PATH || stateDir || undefined,
    remoteToken: env.STEWARD_REMOTE_TOKEN || undefined,
  };
}
