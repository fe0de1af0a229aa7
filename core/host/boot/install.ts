// Finds which version of a runtime is installed, without running it.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { normalize } from '../../../shared/base/paths/machine-path.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Survey } from '../../../shared/runtimes/common/boot/host.ts';
import { upFrom } from '../../../shared/runtimes/common/boot/place.ts';
import type { Runtime } from '../../../shared/runtimes/common/boot/runtime.ts';
import { atVersion, runtimeOf } from '../../../shared/runtimes/runtimes.ts';
import type { Machine } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';

export const manifestSchema = z.object({ name: z.string(), version: z.string() });

export const manifestIn = <T>(folder: string, schema: z.ZodType<T>): T | undefined =>
  orNothing(() => schema.parse(JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))));

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', ''] : [''];

/** Does not resolve links, because an update changes what the link points to. */
export const programIn = (program: string, folders: readonly string[]): string | undefined =>
  folders
    .flatMap((folder) => ENDINGS.map((ending) => path.join(folder, program + ending)))
    .find((file) => fs.existsSync(file));

export const findProgram = (machine: Machine, { program }: Runtime): string | undefined =>
  programIn(program, machine.programFolders ?? []);

function packageVersion(folder: string, { packageName }: Runtime): string | undefined {
  const manifest = manifestIn(folder, manifestSchema);
  return manifest?.name === packageName ? manifest?.version : undefined;
}

/** `install` is the runtime's program, its package, or the folder in which the package was installed. */
export function installedVersion(install: string, runtime: Runtime): Survey['version'] {
  const real = orNothing(() => fs.realpathSync(install));
  if (real === undefined) return undefined;
  const beside = [real, path.dirname(real)].flatMap((folder) =>
    ['node_modules', 'lib/node_modules'].map((modules) => path.join(folder, modules, runtime.packageName ?? '')),
  );
  const value =
    [...upFrom(normalize(real)), ...beside].map((folder) => packageVersion(folder, runtime)).find(Boolean) ??
    // A native installer names the program's file or folder after its version.
    real
      .split(path.sep)
      .slice(-2)
      .findLast((part) => /^\d+\.\d+\.\d+$/.test(part));
  return value === undefined ? undefined : { value, evidence: `installed at ${install}` };
}

/** The version that this user would run. Undefined if that is not a valid version for the runtime. */
export function versionOnPath(machine: Machine, profile: Profile): Survey['version'] {
  const runtime = runtimeOf(profile);
  const program = runtime && findProgram(machine, runtime);
  const version = runtime && program ? installedVersion(program, runtime) : undefined;
  return atVersion(profile.runtime, version?.value) === profile.runtime ? undefined : version;
}
