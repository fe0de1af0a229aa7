// The user's folder and home as a second, smaller machine in a temporary folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import { upFrom } from '../../../shared/runtimes/common/boot/place.ts';
import type { Context } from '../../platform/context.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { hostOf } from '../boot/host.ts';
import { mover, writeCopy, writeTexts, type Move } from './copy.ts';
import { gather } from './gather.ts';
import type { Plan } from './plan.ts';

export interface Replica {
  /** With the fresh home, and the runtime's variables pointing into it. */
  readonly context: Context;
  readonly host: Host;
}

/** Under /tmp, the name's length gives an OpenClaw workspace the path length that its recordings assume. */
export function makeRoot(workspace: string): string {
  const temporary = fs.realpathSync(os.tmpdir());
  if (!isWithin(workspace, temporary)) return fs.mkdtempSync(path.join(temporary, 'stwrd-'));
  throw new StewardError(
    'refused',
    `The folder for temporary files, ${temporary}, is inside ${workspace}, which is only to be read.`,
    'Set TMPDIR to a folder outside it.',
  );
}

/** A project's memory is filed under a key that is made from the project's path, and the copy has another. */
function refileMemory(from: string | undefined, to: string | undefined, root: string): void {
  if (from === undefined || to === undefined || !isWithin(root, to)) return;
  if (!fs.existsSync(from) || fs.existsSync(to)) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

export function replicate(context: Context, root: string, { profile, launch, host, survey }: Plan): Replica {
  const reach = gather(profile, launch, host, survey);
  const origin = { host, survey, projectFolders: [...upFrom(host.cwd), ...reach.checkouts()] };
  // A config's folder may be a link, as into a repository of dotfiles.
  for (const config of Object.keys(launch.configs({ ...origin, moved: (file) => file })))
    reach.add(path.dirname(config));

  // A coding agent looks upwards and into the home folder, so there the folders keep their places around each other.
  const moved: Move = profile.rooted
    ? mover(root, reach.top([host.workspace, host.userHome]), root)
    : mover(root, host.workspace, path.join(root, 'workspace'));
  const userHome = profile.rooted ? moved(host.userHome) : path.join(root, 'home');
  writeCopy(reach, root, moved);
  writeTexts(launch.configs({ ...origin, moved }), moved);
  fs.mkdirSync(userHome, { recursive: true });

  const runtimeVariables = Object.fromEntries(
    Object.entries(profile.rooted ? host.env : {}).map(([name, value]) => [
      name,
      value.includes('/') ? moved(path.resolve(host.cwd, value)) : value,
    ]),
  );
  const there = { ...context, userHome, runtimeVariables };
  const copy = hostOf(there, moved(host.workspace), { cwd: moved(host.cwd) });
  const memory = survey.roots?.['@memory'];
  refileMemory(memory && moved(memory), profile.survey(copy).roots?.['@memory'], root);
  return { context: there, host: copy };
}
