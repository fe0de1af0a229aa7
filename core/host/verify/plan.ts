// Makes all the choices and checks that are possible before anything is written or started.
import { StewardError } from '../../../shared/base/errors.ts';
import type { SessionKind } from '../../../shared/base/sessions.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import type { Boot, Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { DetectedConfig, Host } from '../../../shared/runtimes/common/boot/host.ts';
import type { Launch } from '../../../shared/runtimes/common/verify/launch.ts';
import { LAUNCHES } from '../../../shared/runtimes/launches.ts';
import {
  assertSessionSupported,
  formatRuntimeSpec,
  getProfile,
  guessRuntime,
  RUNTIMES,
} from '../../../shared/runtimes/runtimes.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { previewFolder } from '../boot/folder.ts';
import { createHost, type HostOptions } from '../boot/host.ts';
import { findRuntimeInstall, getLaunchCommand, type RuntimeInstall } from './install.ts';
import { findIsolation, type NetworkIsolation } from './isolation.ts';
import { checkMayRun } from './turn.ts';

interface RuntimeChoice {
  readonly profile: Profile;
  readonly launch: Launch;
  readonly install: RuntimeInstall;
}

function getLaunch({ runtime, title }: Profile): Launch {
  const launch = LAUNCHES.get(runtime);
  if (launch) return launch;
  throw new StewardError(
    'refused',
    `Steward cannot boot ${title}, so its preview cannot be verified.`,
    `Use \`steward preview\`, which says what it assumes. Verify works for ${formatList([...LAUNCHES.keys()])}.`,
  );
}

function chooseRuntime(host: Host, location: string, choice: string | undefined, session: SessionKind): RuntimeChoice {
  if (choice !== undefined) getLaunch(getProfile(choice));
  const folder = requireFolder(location);
  const installs = RUNTIMES.flatMap((runtime) => findRuntimeInstall(folder, runtime) ?? []);
  // Several runtimes read the same files. So if only one runtime is installed, that is a better clue than the workspace's files.
  const spec = choice ?? (installs.length === 1 ? installs[0]?.runtime.name : undefined) ?? guessRuntime(host);
  const baseProfile = getProfile(spec);
  const launch = getLaunch(baseProfile);

  const install = installs.find(({ runtime }) => runtime.name === baseProfile.runtime);
  if (!install) {
    const packageName = RUNTIMES.find(({ name }) => name === baseProfile.runtime)?.packageName;
    const others = installs.map(({ runtime }) => runtime.name);
    throw new StewardError(
      'missing',
      `${baseProfile.title} is not installed in ${folder}${others.length > 0 ? `, which has ${formatList(others)}` : ''}.`,
      `Set --install to the folder where you ran \`npm install ${packageName}\`, or to the output of \`npm prefix --global\`. Or choose another --runtime.`,
    );
  }

  const profile = getProfile(spec, install.version);
  assertSessionSupported(profile, session);
  if (launch.sessions.includes(session)) return { profile, launch, install };
  throw new StewardError(
    'refused',
    `Steward can preview ${profile.title}’s "${session}" sessions, but cannot start one.`,
    `Verify with --session ${formatList(launch.sessions, 'or')}.`,
  );
}

export interface VerifyPlanOptions extends Omit<HostOptions, 'at'> {
  readonly install: string;
  readonly runtime?: string | undefined;
  readonly session: SessionKind;
  readonly node: string;
  readonly allowNetwork?: boolean | undefined;
}

export interface VerifyPlan extends RuntimeChoice {
  /** The user's real machine. `original` is the preview of the real folder. */
  readonly host: Host;
  readonly detected: DetectedConfig;
  readonly original: Boot | undefined;
  readonly command: readonly string[];
  /** How to enter a namespace, or the reason why that is not possible. */
  readonly isolation: NetworkIsolation | string;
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

export function planVerification(context: Context, folder: string, options: VerifyPlanOptions): VerifyPlan {
  if (process.platform === 'win32')
    throw new StewardError('refused', 'Steward cannot boot a runtime on Windows.', 'Run it under WSL.');
  const { session, node } = options;
  const workspace = requireFolder(folder);
  const host = createHost(context, workspace, options);
  const { profile, launch, install } = chooseRuntime(host, options.install, options.runtime, session);
  const runtime = formatRuntimeSpec(profile);
  const command = getLaunchCommand(install, launch, node);
  const detected = profile.detectConfig(host);
  if (detected.problem) throw StewardError.from(detected.problem);
  const original = previewIfListable(context, workspace, session, { ...options, runtime });
  const isolation = findIsolation(context.programFolders ?? []);
  checkMayRun(isolation, options.allowNetwork);
  return { profile, launch, install, host, detected, original, command, isolation };
}
