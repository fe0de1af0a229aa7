// Finds a runtime's npm package, and the command that starts it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Runtime } from '../../../shared/runtimes/common/boot/runtime.ts';
import type { Launch } from '../../../shared/runtimes/common/verify/launch.ts';
import { satisfiesVersionRange } from '../../../shared/runtimes/common/verify/versions.ts';
import { packageJsonSchema, readPackageJson } from '../boot/install.ts';

const installSchema = packageJsonSchema.extend({
  bin: z.union([z.string(), z.record(z.string(), z.string())]).optional(),
  engines: z.object({ node: z.string().optional() }).optional(),
});

export interface RuntimeInstall extends z.infer<typeof installSchema> {
  readonly runtime: Runtime;
  readonly folder: string;
}

/** `place` is the folder where `npm install` was run, a global prefix, a `node_modules` folder, or the package itself. */
export function findRuntimeInstall(installFolder: string, runtime: Runtime): RuntimeInstall | undefined {
  const name = runtime.packageName;
  if (name === undefined) return undefined;
  for (const within of ['.', `node_modules/${name}`, `lib/node_modules/${name}`, name]) {
    const folder = path.join(installFolder, within);
    const manifest = readPackageJson(folder, installSchema);
    if (manifest?.name === name) return { ...manifest, runtime, folder: fs.realpathSync(folder) };
  }
  return undefined;
}

function checkNode(node: string, { name, version, engines }: RuntimeInstall): void {
  const result = spawnSync(node, ['--version'], { encoding: 'utf8', env: {}, timeout: 20_000 });
  const nodeVersion = result.status === 0 ? /^v(\d+\.\d+\.\d+)/.exec(result.stdout)?.[1] : undefined;
  if (nodeVersion === undefined)
    throw new StewardError(
      'invalid',
      `${node} is not a working Node program.`,
      'Give --node the path of the `node` program.',
    );
  if (satisfiesVersionRange(nodeVersion, engines?.node ?? '')) return;
  throw new StewardError(
    'refused',
    `${name} ${version} needs Node ${engines?.node}, and ${node} is ${nodeVersion}.`,
    'Add --node PATH, with the path of the Node that this runtime uses.',
  );
}

/** The program, and any arguments that come before the runtime's own. */
export function getLaunchCommand(install: RuntimeInstall, launch: Launch, node: string): string[] {
  const { bin, folder, runtime } = install;
  const entry = [launch.wrapper, typeof bin === 'string' ? bin : bin?.[runtime.program]]
    .flatMap((name) => (name === undefined ? [] : [path.join(folder, name)]))
    .find((file) => fs.existsSync(file));
  if (entry === undefined)
    throw new StewardError(
      'missing',
      `The package in ${folder} has no \`${runtime.program}\` command.`,
      `Install it again: npm install ${install.name}@${install.version}`,
    );
  if (!/\.[cm]?js$/.test(entry)) return [entry];
  checkNode(node, install);
  return [node, entry];
}
