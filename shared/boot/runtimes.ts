import { StewardError } from '../errors.ts';
import { listed } from '../text/wording.ts';
import type { Profile } from './boot.ts';
import { openClawProfile } from './openclaw/profile.ts';
import { RELEASES } from './openclaw/releases.ts';

interface Runtime {
  /** The versions whose prompts were recorded, newest first. */
  readonly versions: readonly string[];
  readonly profile: (version: string | undefined) => Profile;
}

const RUNTIMES = new Map<string, Runtime>([
  ['openclaw', { versions: RELEASES.map((release) => release.version).toReversed(), profile: openClawProfile }],
]);

export const DEFAULT_RUNTIME = 'openclaw';

/** The profile for `NAME[@VERSION]`. With no version it is that of `fallbackVersion`, or else the newest. */
export function profileFor(spec: string, fallbackVersion?: string): Profile {
  const [name = '', ...version] = spec.trim().split('@');
  const runtime = RUNTIMES.get(name.toLowerCase());
  if (!runtime) {
    throw new StewardError(
      'invalid',
      `Steward knows no runtime called "${name}".`,
      `Use ${listed(knownSpecs(), 'or')}.`,
    );
  }
  return runtime.profile(version.length > 0 ? version.join('@') : fallbackVersion);
}

export const knownSpecs = (): string[] =>
  [...RUNTIMES].flatMap(([name, { versions }]) => versions.map((version) => `${name}@${version}`));

export const specOf = (profile: Profile): string => `${profile.runtime}@${profile.version}`;
export const titleOf = (profile: Profile): string => `${profile.title} ${profile.version}`;
