import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findRuntimeInstall, getLaunchCommand } from '../../core/host/verify/install.ts';
import { findIsolation, type NetworkIsolation } from '../../core/host/verify/isolation.ts';
import { assertDefined, StewardError } from '../../shared/base/errors.ts';
import type { Profile } from '../../shared/runtimes/common/boot/boot.ts';
import { LAUNCHES } from '../../shared/runtimes/launches.ts';
import { MIN_MCP_VERSION } from '../../shared/runtimes/openclaw/connector.ts';
import { isVersionAtLeast } from '../../shared/runtimes/openclaw/releases.ts';
import { findRuntime } from '../../shared/runtimes/runtimes.ts';
import type { TrialSeries } from '../trial.ts';

/** Each story is a script in this folder. Its function says which runtimes it runs on. */
export const STORIES: Readonly<Record<string, (profile: Profile) => boolean>> = {
  hook: () => true,
  'memory-plane': ({ runtime, version }) => runtime !== 'openclaw' || isVersionAtLeast(version, MIN_MCP_VERSION),
  reasons: () => true,
  receipts: ({ runtime }) => runtime === 'openclaw',
  gateway: ({ runtime }) => runtime === 'openclaw',
  heartbeat: ({ runtime }) => runtime === 'openclaw',
  'golden-question': ({ runtime }) => runtime === 'openclaw',
  guard: ({ guarded }) => guarded.length > 0,
  'approved-memory': ({ guarded }) => guarded.length > 0,
};

export interface StoryContext {
  readonly isolation: NetworkIsolation;
  /** An empty folder. */
  readonly folder: string;
  readonly steward: string;
  /** The command that starts the installed runtime. */
  readonly command: readonly string[];
  readonly runtime: string;
  readonly version: string;
}

/** Returns whether the story passed. `node` must be new enough to run TypeScript directly. */
export function runStory(story: string, { install, node, profile }: TrialSeries): boolean {
  const { runtime, version, title } = profile;
  const isolation = findIsolation(process.env.PATH?.split(path.delimiter) ?? []);
  if (typeof isolation === 'string')
    throw new StewardError(
      'refused',
      `${title} cannot be kept off the network here: ${isolation}.`,
      'Fix that, and run it again.',
    );
  const command = getLaunchCommand(
    assertDefined(findRuntimeInstall(install, assertDefined(findRuntime(profile)))),
    assertDefined(LAUNCHES.get(runtime)),
    node,
  );
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steward-story-')));
  const stage: StoryContext = {
    isolation,
    folder,
    steward: path.join(import.meta.dirname, '../../dist/steward.cjs'),
    command,
    runtime,
    version,
  };
  const script = path.join(import.meta.dirname, `${story}.ts`);
  const [program, ...args] = [
    ...isolation.enter,
    node,
    '--no-warnings',
    '--experimental-transform-types',
    script,
    JSON.stringify(stage),
  ];
  try {
    return spawnSync(program, args, { env: {}, stdio: 'inherit' }).status === 0;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
