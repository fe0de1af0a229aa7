// Installs the real runtimes, and a Node that all of them accept, outside the checkout.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findRuntimeInstall } from '../core/host/verify/install.ts';
import { assertDefined, StewardError } from '../shared/base/errors.ts';
import type { Profile } from '../shared/runtimes/common/boot/boot.ts';
import { satisfiesVersionRange } from '../shared/runtimes/common/verify/versions.ts';
import { findRuntime, formatRuntimeSpec } from '../shared/runtimes/runtimes.ts';

export const CACHE_FOLDER = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'steward');
/** OpenClaw's range, which is the narrowest. */
const NODE_RANGE = '>=24.16 <25 || >=26.1';

function run(program: string, args: readonly string[], env: NodeJS.ProcessEnv, next: string): void {
  const { status, error } = spawnSync(program, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  if (status !== 0)
    throw new StewardError('missing', `${program} failed: ${error?.message ?? `exit ${status}`}.`, next);
}

export function findOrInstallNode(): string {
  if (satisfiesVersionRange(process.versions.node, NODE_RANGE)) return process.execPath;
  const prefix = path.join(CACHE_FOLDER, 'node24');
  const node = path.join(prefix, 'bin/node');
  if (fs.existsSync(node)) return node;
  console.log(`Installing Node 24 in ${prefix}`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'nodejs=24'];
  run('micromamba', args, process.env, `Run this with Node ${NODE_RANGE}, or name one with --node PATH.`);
  return node;
}

/** Any folder directly inside `parent` that contains exactly this release. */
export function findInstall(parent: string, profile: Profile): string | undefined {
  return (fs.existsSync(parent) ? fs.readdirSync(parent) : [])
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(parent, name))
    .find((folder) => findRuntimeInstall(folder, assertDefined(findRuntime(profile)))?.version === profile.version);
}

export function installRuntime(parent: string, profile: Profile, node: string): string {
  const { packageName } = assertDefined(findRuntime(profile));
  const wanted = `${packageName}@${profile.version}`;
  const folder = path.join(parent, formatRuntimeSpec(profile));
  // The folder is hidden until the install is complete, so that an interrupted install is never reused.
  const partial = path.join(parent, `.${formatRuntimeSpec(profile)}`);
  console.log(`Installing ${wanted} in ${folder}`);
  for (const each of [folder, partial]) fs.rmSync(each, { recursive: true, force: true });
  fs.mkdirSync(partial, { recursive: true });
  // Under an older Node, npm silently leaves out packages.
  const env = { ...process.env, PATH: [path.dirname(node), process.env.PATH].join(path.delimiter) };
  const flags = ['--prefix', partial, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  run('npm', ['install', ...flags, wanted], env, 'Check that npm can reach its registry, and has that version.');
  fs.renameSync(partial, folder);
  return folder;
}
