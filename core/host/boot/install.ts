// Finds which version of a runtime is installed, without running it.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { normalize } from '../../../shared/base/paths/machine-path.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { DetectedConfig } from '../../../shared/runtimes/common/boot/host.ts';
import { listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import type { Runtime } from '../../../shared/runtimes/common/boot/runtime.ts';
import { findRuntime, withRuntimeVersion } from '../../../shared/runtimes/runtimes.ts';
import type { LocalSystem } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';

export const packageJsonSchema = z.object({ name: z.string(), version: z.string() });

export const readPackageJson = <T>(folder: string, schema: z.ZodType<T>): T | undefined =>
  tryOrUndefined(() => schema.parse(JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))));

const PROGRAM_EXTENSIONS = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];

/** Does not resolve links, because an update changes what the link points to. */
export const findExecutable = (program: string, folders: readonly string[]): string | undefined =>
  folders
    .flatMap((folder) => PROGRAM_EXTENSIONS.map((ending) => path.join(folder, program + ending)))
    .find((file) => fs.existsSync(file));

export const findRuntimeProgram = (system: LocalSystem, { program }: Runtime): string | undefined =>
  findExecutable(program, system.programFolders ?? []);

/** `install` is the runtime's program, its package, or the folder in which the package was installed. */
export function readInstalledVersion(install: string, runtime: Runtime): DetectedConfig['version'] {
  const real = tryOrUndefined(() => fs.realpathSync(install));
  if (real === undefined) return undefined;
  const packageFolders = [real, path.dirname(real)].flatMap((folder) =>
    ['node_modules', 'lib/node_modules'].map((modules) => path.join(folder, modules, runtime.packageName ?? '')),
  );
  const folders = [...listFoldersUpward(normalize(real)), ...packageFolders];
  // A native installer names the program's file or folder after its version.
  const names = real.split(path.sep).slice(-2);
  const manifests = folders.map((folder) => readPackageJson(folder, packageJsonSchema));
  const value =
    manifests.find((manifest) => manifest?.version && manifest.name === runtime.packageName)?.version ??
    names.findLast((part) => /^\d+\.\d+\.\d+$/.test(part));
  return value === undefined ? undefined : { value, evidence: `installed at ${install}` };
}

/** The version that this user would run. Undefined if that is not a valid version for the runtime. */
export function findVersionOnPath(system: LocalSystem, profile: Profile): DetectedConfig['version'] {
  const runtime = findRuntime(profile);
  const program = runtime && findRuntimeProgram(system, runtime);
  const version = runtime && program ? readInstalledVersion(program, runtime) : undefined;
  return withRuntimeVersion(profile.runtime, version?.value) === profile.runtime ? undefined : version;
}
