// Builds a small copy of the user's folder and home in a temporary folder.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import { listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import type { Context } from '../../platform/context.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { createHost } from '../boot/host.ts';
import { collectFilesToCopy } from './collect.ts';
import { createPathMapper, writeCopy, writeTexts, type PathMapper } from './copy.ts';
import type { VerifyPlan } from './plan.ts';

export interface Replica {
  /** Uses the copied home folder, and the runtime's variables point into it. */
  readonly context: Context;
  readonly host: Host;
}

/** With a prefix of this length, an OpenClaw workspace under /tmp gets the path length that the recorded prompts assume. */
export function createReplicaRoot(workspace: string): string {
  const temporary = fs.realpathSync(os.tmpdir());
  if (!isWithin(workspace, temporary)) return fs.mkdtempSync(path.join(temporary, 'stwrd-'));
  throw new StewardError(
    'refused',
    `The folder for temporary files, ${temporary}, is inside ${workspace}, which Steward must not write to.`,
    'Set TMPDIR to a folder outside it.',
  );
}

/** A project's memory is stored under a key derived from the project's path, and the copy has a different path. */
function moveProjectMemory(from: string | undefined, to: string | undefined, root: string): void {
  if (from === undefined || to === undefined || !isWithin(root, to)) return;
  if (!fs.existsSync(from) || fs.existsSync(to)) return;
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.renameSync(from, to);
}

export function createReplica(
  context: Context,
  root: string,
  { profile, launch, host, detected }: VerifyPlan,
): Replica {
  const copyList = collectFilesToCopy(profile, launch, host, detected);
  const origin = { host, detected, projectFolders: [...listFoldersUpward(host.cwd), ...copyList.listCheckouts()] };
  // A config's folder may be a link, for example into a dotfiles repository.
  for (const config of Object.keys(launch.configs({ ...origin, toCopyPath: (file) => file })))
    copyList.add(path.dirname(config));

  // A coding agent also reads parent folders and the home folder, so their relative positions must stay the same.
  const toCopyPath: PathMapper = profile.codingAgent
    ? createPathMapper(root, copyList.getCommonFolder([host.workspace, host.userHome]), root)
    : createPathMapper(root, host.workspace, path.join(root, 'workspace'));
  const userHome = profile.codingAgent ? toCopyPath(host.userHome) : path.join(root, 'home');
  writeCopy(copyList, root, toCopyPath);
  writeTexts(launch.configs({ ...origin, toCopyPath }), toCopyPath);
  fs.mkdirSync(userHome, { recursive: true });

  const runtimeVariables = Object.fromEntries(
    Object.entries(profile.codingAgent ? host.env : {}).map(([name, value]) => [
      name,
      value.includes('/') ? toCopyPath(path.resolve(host.cwd, value)) : value,
    ]),
  );
  const copyContext = { ...context, userHome, runtimeVariables };
  const copy = createHost(copyContext, toCopyPath(host.workspace), { cwd: toCopyPath(host.cwd) });
  const memory = detected.roots?.['@memory'];
  moveProjectMemory(memory && toCopyPath(memory), profile.detectConfig(copy).roots?.['@memory'], root);
  return { context: copyContext, host: copy };
}
