// Finds a runtime's roots: the folders where it keeps its files. They are fixed at joining, because an agent can edit its own config.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import {
  RUNTIME_ROOTS,
  type DetectedConfig,
  type Host,
  type RootFolders,
} from '../../../shared/runtimes/common/boot/host.ts';
import { DEFAULT_RUNTIME, findRuntime, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { createHost, getRuntimeVariables } from '../../host/boot/host.ts';
import { findExecutable, findRuntimeProgram } from '../../host/boot/install.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import type { SyncPass, SyncRound } from './round.ts';
import { checkRootsOutsideProject, listSyncedFolders } from './synced-folders.ts';
import { listEnrollments, type EnrolledRuntime, type Enrollment } from './workspace-state.ts';

/** Two agents that shared a folder would overwrite each other's boot block, and each read the other's unreviewed text. */
function checkRootsNotShared(context: Context, workspace: string, roots: RootFolders, profile: Profile): void {
  for (const other of listEnrollments(context)) {
    const clash = Object.values(other.setting?.roots ?? {}).find((folder) => Object.values(roots).includes(folder));
    if (!clash || other.workspace === workspace || !fs.existsSync(other.workspace)) continue;
    const [variable] = findRuntime(profile)?.variables ?? [];
    throw new StewardError(
      'refused',
      `${clash} already syncs as the agent "${other.agent}", for ${other.workspace}.`,
      `Each agent needs its own ${profile.title} folder. Set ${variable} to another folder, or run this agent as another user. Then join again.`,
    );
  }
}

export function detectRuntimeSetup(
  context: Context,
  profile: Profile,
  { workspace, config, home }: Pick<Enrollment, 'workspace' | 'config' | 'home'>,
): EnrolledRuntime {
  const host = createHost(context, workspace, { config, home });
  const { roots = {}, problem } = profile.detectConfig(host);
  if (problem && config !== undefined) throw StewardError.from(problem);
  checkRootsOutsideProject(host, roots);
  checkRootsNotShared(context, workspace, roots, profile);
  const runtime = findRuntime(profile);
  return {
    runtime: profile.runtime,
    home: path.resolve(host.userHome),
    variables: pickByKey(host.env, (name) => runtime?.variables.includes(name) ?? false),
    program: runtime && findRuntimeProgram(context, runtime),
    nodes: context.programFolders?.flatMap((folder) => findExecutable('node', [folder]) ?? []),
    roots,
  };
}

/** Returns a problem if the runtime no longer reads the folders that sync. */
function findMovedRoot({ title }: Profile, { roots = {} }: DetectedConfig, { setting }: Enrollment): Problem[] {
  const movedRoot = RUNTIME_ROOTS.find((root) => roots[root] !== setting?.roots[root]);
  if (!movedRoot) return [];
  const message = `${title} now keeps its ${movedRoot} files in ${roots[movedRoot]}, but sync still uses ${setting?.roots[movedRoot]}.`;
  const next = 'If that is intended, move the files there and run the `steward agent join` command again.';
  return [{ kind: 'refused', message, next }];
}

/** Uses the environment from when the machine joined, because cron and systemd have a different one from the user's shell. */
export function getEnrolledHost(context: Context, { workspace, config, setting: runtimeSetup }: Enrollment): Host {
  const userHome = runtimeSetup?.home ?? context.userHome;
  const runtimeVariables = { ...runtimeSetup?.variables, ...getRuntimeVariables(context) };
  return createHost({ ...context, userHome, runtimeVariables }, workspace, { config });
}

/** Finds the runtime's files for this round. It records where they are when the machine joins, or the runtime changes. */
export function locateRuntime(
  round: SyncRound,
): Pick<SyncPass, 'enrollment' | 'profile' | 'detected' | 'syncedFolders' | 'faults'> {
  const { context, workspaceState, state, due } = round;
  let { enrollment } = round;
  requireFolder(workspaceState.workspace);
  const profile = getProfile((due.at(-1) ?? state.snapshot?.rules ?? enrollment).runtime ?? DEFAULT_RUNTIME);
  if (round.isJoining || enrollment.setting?.runtime !== profile.runtime) {
    enrollment = { ...enrollment, setting: detectRuntimeSetup(context, profile, enrollment) };
    workspaceState.saveEnrollment(enrollment);
  }
  const host = getEnrolledHost(context, enrollment);
  const detected = profile.detectConfig(host);
  checkRootsOutsideProject(host, enrollment.setting?.roots ?? {});
  const faults = [...round.faults, ...findMovedRoot(profile, detected, enrollment)];
  const syncedFolders = listSyncedFolders(profile, workspaceState.workspace, enrollment.setting?.roots);
  return { enrollment, profile, detected, syncedFolders, faults };
}
