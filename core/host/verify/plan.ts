// Makes all the choices and checks that are possible before anything is written or started.
import { StewardError } from '../../../shared/base/errors.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import type { Boot, Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../../shared/base/sessions.ts';
import type { Host, Survey } from '../../../shared/runtimes/common/boot/host.ts';
import type { Launch } from '../../../shared/runtimes/common/verify/launch.ts';
import { guessRuntime } from '../../../shared/runtimes/runtimes.ts';
import { LAUNCHES } from '../../../shared/runtimes/launches.ts';
import { checkSession, profileFor, RUNTIMES, specOf } from '../../../shared/runtimes/runtimes.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { previewFolder } from '../boot/folder.ts';
import { hostOf, type HostOptions } from '../boot/host.ts';
import { commandOf, installIn, type Install } from './install.ts';
import { findIsolation, type Isolation } from './isolation.ts';
import { checkMayRun } from './turn.ts';

interface Choice {
  readonly profile: Profile;
  readonly launch: Launch;
  readonly install: Install;
}

function launchOf({ runtime, title }: Profile): Launch {
  const launch = LAUNCHES.get(runtime);
  if (launch) return launch;
  throw new StewardError(
    'refused',
    `Steward cannot boot ${title}, so its preview cannot be verified.`,
    `Use \`steward preview\`, which says what it assumes. Verify works for ${listed([...LAUNCHES.keys()])}.`,
  );
}

function choose(host: Host, place: string, named: string | undefined, session: Session): Choice {
  if (named !== undefined) launchOf(profileFor(named));
  const folder = existingFolder(place);
  const installs = RUNTIMES.flatMap((runtime) => installIn(folder, runtime) ?? []);
  // Several runtimes read the same files, so an install with only one runtime is a better clue than the workspace.
  const spec = named ?? (installs.length === 1 ? installs[0]?.runtime.name : undefined) ?? guessRuntime(host);
  const wanted = profileFor(spec);
  const launch = launchOf(wanted);

  const install = installs.find(({ runtime }) => runtime.name === wanted.runtime);
  if (!install) {
    const packageName = RUNTIMES.find(({ name }) => name === wanted.runtime)?.packageName;
    const others = installs.map(({ runtime }) => runtime.name);
    throw new StewardError(
      'missing',
      `${wanted.title} is not installed in ${folder}${others.length > 0 ? `, which has ${listed(others)}` : ''}.`,
      `Give --install the folder in which \`npm install ${packageName}\` was run, or what \`npm prefix --global\` prints; or name another --runtime.`,
    );
  }

  const profile = profileFor(spec, install.version);
  checkSession(profile, session);
  if (launch.sessions.includes(session)) return { profile, launch, install };
  throw new StewardError(
    'refused',
    `Steward can preview ${profile.title}’s "${session}" sessions, but cannot start one.`,
    `Verify with --session ${listed(launch.sessions, 'or')}.`,
  );
}

export interface PlanOptions extends Omit<HostOptions, 'at'> {
  readonly install: string;
  readonly runtime?: string | undefined;
  readonly session: Session;
  readonly node: string;
  readonly allowNetwork?: boolean | undefined;
}

export interface Plan extends Choice {
  /** The user's real machine. `original` is the preview of the real folder. */
  readonly host: Host;
  readonly survey: Survey;
  readonly original: Boot | undefined;
  readonly command: readonly string[];
  /** How to enter a namespace, or the reason why that is not possible. */
  readonly isolation: Isolation | string;
}

/** Returns undefined for a folder that is too large to list. Part of it can still be copied and booted. */
function previewIfListable(...args: Parameters<typeof previewFolder>): Boot | undefined {
  try {
    return previewFolder(...args);
  } catch (error) {
    if (error instanceof StewardError && error.kind === 'limit') return undefined;
    throw error;
  }
}

export function planFor(context: Context, folder: string, options: PlanOptions): Plan {
  if (process.platform === 'win32')
    throw new StewardError('refused', 'Steward cannot boot a runtime on Windows.', 'Run it under WSL.');
  const { session, node } = options;
  const workspace = existingFolder(folder);
  const host = hostOf(context, workspace, options);
  const { profile, launch, install } = choose(host, options.install, options.runtime, session);
  const runtime = specOf(profile);
  const command = commandOf(install, launch, node);
  const survey = profile.survey(host);
  if (survey.problem) throw StewardError.from(survey.problem);
  const original = previewIfListable(context, workspace, session, { ...options, runtime });
  const isolation = findIsolation(context.programFolders ?? []);
  checkMayRun(isolation, options.allowNetwork);
  return { profile, launch, install, host, survey, original, command, isolation };
}
