import { StewardError } from '../errors.ts';
import { listed } from '../text/wording.ts';
import type { Profile, Session } from './boot.ts';
import { claudeCode } from './claude-code/runtime.ts';
import { codex } from './codex/runtime.ts';
import { geminiCli } from './gemini-cli/runtime.ts';
import { hermes } from './hermes/runtime.ts';
import { openClaw } from './openclaw/runtime.ts';
import type { Runtime } from './runtime.ts';

/** Where a folder has the telltales of several, the first is taken. */
export const RUNTIMES: readonly Runtime[] = [openClaw, claudeCode, geminiCli, hermes, codex];

export const DEFAULT_RUNTIME = 'openclaw';

/** The profile for `NAME[@VERSION]`. With no version it is that of `fallbackVersion`, or else the newest. */
export function profileFor(spec: string, fallbackVersion?: string): Profile {
  const [name = '', ...version] = spec.trim().split('@');
  const runtime = RUNTIMES.find((each) => each.name === name.toLowerCase());
  if (!runtime) {
    throw new StewardError(
      'invalid',
      `Steward knows no runtime called "${name}".`,
      `Use ${listed(
        RUNTIMES.map((each) => each.name),
        'or',
      )}.`,
    );
  }
  return runtime.profile(version.length > 0 ? version.join('@') : fallbackVersion);
}

export const knownSpecs = (): string[] =>
  RUNTIMES.flatMap(({ name, versions }) =>
    versions.length > 0 ? versions.map((version) => `${name}@${version}`) : name,
  );

export const specOf = ({ runtime, version }: Profile): string => (version ? `${runtime}@${version}` : runtime);

export const titleOf = ({ title, version, evidence }: Profile): string =>
  [title, version, evidence === 'read' && '(unverified)'].filter(Boolean).join(' ');

export function checkSession(profile: Profile, session: Session): void {
  if (profile.sessions.includes(session)) return;
  throw new StewardError(
    'invalid',
    `Steward knows no "${session}" sessions of ${titleOf(profile)}.`,
    `Use ${listed(profile.sessions, 'or')}.`,
  );
}
