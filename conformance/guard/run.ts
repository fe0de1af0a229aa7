import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findIsolation } from '../../core/verify/isolation.ts';
import { StewardError } from '../../shared/errors.ts';
import type { Series } from '../trial.ts';
import type { Stage } from './story.ts';

/** Whether the story held. `node` is new enough to run its TypeScript by itself. */
export function runGuardStory({ install, node, profile }: Series): boolean {
  const isolation = findIsolation(process.env.PATH?.split(path.delimiter) ?? []);
  if (typeof isolation === 'string')
    throw new StewardError('refused', `OpenClaw cannot be kept off the network here: ${isolation}.`, 'Mend that.');
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steward-guard-')));
  const steward = path.join(import.meta.dirname, '../../dist/steward.cjs');
  const stage: Stage = {
    isolation,
    folder,
    steward,
    openclaw: path.join(install, 'node_modules/openclaw/openclaw.mjs'),
    version: profile.version,
  };
  const [program, ...args] = [
    ...isolation.enter,
    node,
    '--no-warnings',
    '--experimental-transform-types',
    path.join(import.meta.dirname, 'story.ts'),
    JSON.stringify(stage),
  ];
  try {
    return spawnSync(program, args, { env: {}, stdio: 'inherit' }).status === 0;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
