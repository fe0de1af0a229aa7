import { z } from 'zod';
import { StewardError } from '../base/errors.ts';
import { join } from '../base/paths/machine-path.ts';
import { listed } from '../base/text/wording.ts';
import { claudeCode } from './claude-code/runtime.ts';
import { codex } from './codex/runtime.ts';
import { LIMIT_KINDS, LIMIT_NAMES, type Limits, type Profile } from './common/boot/boot.ts';
import type { Session } from '../base/sessions.ts';
import { limitsSchema, type Host } from './common/boot/host.ts';
import { isInside, upFrom } from './common/boot/place.ts';
import type { Runtime } from './common/boot/runtime.ts';
import type { BootSettings } from './common/boot/settings.ts';
import { customSchema } from './custom/description.ts';
import { customProfile } from './custom/profile.ts';
import { geminiCli } from './gemini-cli/runtime.ts';
import { hermes } from './hermes/runtime.ts';
import { openClaw } from './openclaw/runtime.ts';

/** If a folder has the marker files of several runtimes, the first runtime in this list wins. */
export const RUNTIMES: readonly Runtime[] = [openClaw, claudeCode, geminiCli, hermes, codex];

export const DEFAULT_RUNTIME = openClaw.name;

export const bootSettings: z.ZodType<BootSettings> = limitsSchema.extend(
  Object.fromEntries(RUNTIMES.flatMap(({ settings }) => Object.entries(settings))),
);

/** The runtime that a folder seems meant for. */
export function guessRuntime(host: Host): string {
  const folders = [host.local, ...upFrom(host.cwd).filter((folder) => isInside(host.workspace, folder))];
  const has = (name: string): boolean => folders.some((folder) => host.stat(join(folder, name)));
  const runtime =
    RUNTIMES.find((each) => each.isOwner?.(host) || each.telltales.some(has)) ??
    RUNTIMES.find((each) => each.isLikelyOwner?.(host));
  return runtime?.name ?? DEFAULT_RUNTIME;
}

/** `NAME[@VERSION]`, or a complete custom profile, so that a machine can use it without steward.yaml. */
export const specSchema = z.union([z.string(), customSchema]);
export type Spec = z.infer<typeof specSchema>;

/** If the spec has no version, this uses `fallbackVersion`, or else the newest version. */
export function profileFor(spec: Spec, fallbackVersion?: string): Profile {
  if (typeof spec !== 'string') return customProfile(spec);
  const [name = '', ...version] = spec.trim().split('@');
  const runtime = RUNTIMES.find((each) => each.name === name.toLowerCase());
  if (!runtime) {
    throw new StewardError(
      'invalid',
      `Steward knows no runtime called "${name}".`,
      `Use ${listed(
        RUNTIMES.map((each) => each.name),
        'or',
      )}, or describe it under "profiles" in steward.yaml.`,
    );
  }
  return runtime.profile(version.length > 0 ? version.join('@') : fallbackVersion);
}

/** Undefined for a custom profile. */
export const runtimeOf = (profile: Profile): Runtime | undefined =>
  RUNTIMES.find(({ name }) => name === profile.runtime);

/** The same runtime at the version that a machine reports. The spec is unchanged if that version is invalid. */
export function atVersion(spec: Spec, version: string | undefined): Spec {
  if (typeof spec !== 'string' || !version) return spec;
  try {
    return specOf(profileFor(profileFor(spec).runtime, version));
  } catch {
    return spec;
  }
}

export const knownSpecs = (): string[] =>
  RUNTIMES.flatMap(({ name, versions }) =>
    versions.length > 0 ? versions.map((version) => `${name}@${version}`) : name,
  );

export const specOf = ({ runtime, version }: Profile): string => (version ? `${runtime}@${version}` : runtime);

export const titleOf = ({ title, version, evidence }: Profile): string =>
  [title, version, evidence === 'read' && '(unverified)', evidence === 'custom' && '(custom)']
    .filter(Boolean)
    .join(' ');

/** To be shown with any result that is based on unverified rules. */
export const doubtOf = ({ title, evidence }: Profile): string[] =>
  evidence === 'read' ? [`${title}’s rules are unverified: they were read, and never run.`] : [];

export function checkSession(profile: Profile, session: Session): void {
  if (profile.sessions.includes(session)) return;
  throw new StewardError(
    'invalid',
    `Steward knows no "${session}" sessions of ${titleOf(profile)}.`,
    `Use ${listed(profile.sessions, 'or')}.`,
  );
}

export function checkLimits(profile: Profile, limits: Limits = {}): void {
  const kind = LIMIT_KINDS.find((each) => limits[each] !== undefined && !profile.limits[each]);
  if (kind)
    throw new StewardError(
      'invalid',
      `No setting of ${titleOf(profile)} changes ${LIMIT_NAMES[kind]}.`,
      'Leave that out.',
    );
}
