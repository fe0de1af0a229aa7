// Finds where a runtime keeps its files on this machine. That is fixed at joining, because an agent can edit its own config.
import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import { ROOTS, type Host, type Roots, type Survey } from '../../../shared/runtimes/common/boot/host.ts';
import { DEFAULT_RUNTIME, profileFor, runtimeOf } from '../../../shared/runtimes/runtimes.ts';
import { hostOf, runtimeVariablesOf } from '../../host/boot/host.ts';
import { findProgram, programIn } from '../../host/boot/install.ts';
import type { Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { joinedOn, type Joined, type Setting } from './membership.ts';
import { checkOutsideCode, placesOf } from './places.ts';
import type { SyncPass, SyncRound } from './round.ts';

/** Two agents that shared a folder would overwrite each other's boot block, and each read the other's unreviewed text. */
function checkUnshared(context: Context, workspace: string, roots: Roots, profile: Profile): void {
  for (const other of joinedOn(context)) {
    const shared = Object.values(other.setting?.roots ?? {}).find((folder) => Object.values(roots).includes(folder));
    if (!shared || other.workspace === workspace || !fs.existsSync(other.workspace)) continue;
    const [variable] = runtimeOf(profile)?.variables ?? [];
    throw new StewardError(
      'refused',
      `${shared} already syncs as the agent "${other.agent}", for ${other.workspace}.`,
      `One ${profile.title} folder can serve one agent. Give this one its own, with ${variable} or another user, and join with that set.`,
    );
  }
}

export function settle(
  context: Context,
  profile: Profile,
  { workspace, config, home }: Pick<Joined, 'workspace' | 'config' | 'home'>,
): Setting {
  const host = hostOf(context, workspace, { config, home });
  const { roots = {}, problem } = profile.survey(host);
  if (problem && config !== undefined) throw StewardError.from(problem);
  checkOutsideCode(host, roots);
  checkUnshared(context, workspace, roots, profile);
  const runtime = runtimeOf(profile);
  return {
    runtime: profile.runtime,
    home: path.resolve(host.userHome),
    variables: pickFiles(host.env, (name) => runtime?.variables.includes(name) ?? false),
    program: runtime && findProgram(context, runtime),
    nodes: context.programFolders?.flatMap((folder) => programIn('node', [folder]) ?? []),
    roots,
  };
}

/** Throws if the runtime no longer reads the folders that sync. */
function checkUnmoved(profile: Profile, { roots = {} }: Survey, joined: Joined): void {
  const moved = ROOTS.find((root) => roots[root] !== joined.setting?.roots[root]);
  if (!moved) return;
  throw new StewardError(
    'refused',
    `${profile.title} now keeps its ${moved} files in ${roots[moved]}, and sync still uses ${joined.setting?.roots[moved]}.`,
    'If that is meant, move the files there and run the `steward agent join` line again.',
  );
}

/** Uses the environment from when the machine joined, because cron and systemd have a different one from the user's shell. */
export function hostFor(context: Context, { workspace, config, setting }: Joined): Host {
  const machine = { ...context, userHome: setting?.home ?? context.userHome };
  return hostOf(
    { ...machine, runtimeVariables: { ...setting?.variables, ...runtimeVariablesOf(context) } },
    workspace,
    { config },
  );
}

/** Finds the runtime's files for this round. It records where they are when the machine joins, or the runtime changes. */
export async function locateRuntime(
  round: SyncRound,
): Promise<Pick<SyncPass, 'joined' | 'profile' | 'survey' | 'places' | 'faults'>> {
  const { context, membership, state, due } = round;
  let { joined } = round;
  existingFolder(membership.workspace);
  const profile = profileFor((due.at(-1) ?? state.snapshot?.rules ?? joined).runtime ?? DEFAULT_RUNTIME);
  if (round.joining || joined.setting?.runtime !== profile.runtime) {
    joined = { ...joined, setting: settle(context, profile, joined) };
    membership.record(joined);
  }
  const host = hostFor(context, joined);
  const survey = profile.survey(host);
  checkOutsideCode(host, joined.setting?.roots ?? {});
  const moved = await attempt(async () => checkUnmoved(profile, survey, joined));
  const places = placesOf(profile, membership.workspace, joined.setting?.roots);
  return { joined, profile, survey, places, faults: [...round.faults, ...(moved ? [moved] : [])] };
}
