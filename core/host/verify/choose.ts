// Which runtime is booted, from which install, and against which profile.
import { StewardError } from '../../../shared/base/errors.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import type { Profile, Session } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Host } from '../../../shared/runtimes/common/boot/host.ts';
import type { Launch } from '../../../shared/runtimes/common/verify/launch.ts';
import { guessRuntime } from '../../../shared/runtimes/guess.ts';
import { LAUNCHES } from '../../../shared/runtimes/launches.ts';
import { checkSession, profileFor, RUNTIMES } from '../../../shared/runtimes/runtimes.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { installIn, type Install } from './install.ts';

export interface Choice {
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

export function choose(host: Host, place: string, named: string | undefined, session: Session): Choice {
  if (named !== undefined) launchOf(profileFor(named));
  const folder = existingFolder(place);
  const installs = RUNTIMES.flatMap((runtime) => installIn(folder, runtime) ?? []);
  // Several runtimes read the same files, so an install that holds just one says more than the workspace does.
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
