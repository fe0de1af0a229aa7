import { z } from 'zod';
import { StewardError } from '../base/errors.ts';
import { join } from '../base/paths/machine-path.ts';
import type { SessionKind } from '../base/sessions.ts';
import { formatList } from '../base/text/format.ts';
import { claudeCode } from './claude-code/runtime.ts';
import { codex } from './codex/runtime.ts';
import { LIMIT_KINDS, LIMIT_LABELS, type BootLimits, type Profile } from './common/boot/boot.ts';
import type { Host } from './common/boot/host.ts';
import { isInsideFolder, listFoldersUpward } from './common/boot/location.ts';
import type { Runtime } from './common/boot/runtime.ts';
import { limitsSchema, type BootSettings } from './common/boot/settings.ts';
import { createCustomProfile } from './custom/profile.ts';
import { namedCustomProfileSchema } from './custom/schema.ts';
import { geminiCli } from './gemini-cli/runtime.ts';
import { hermes } from './hermes/runtime.ts';
import { openClaw } from './openclaw/runtime.ts';

/** If a folder has the marker files of several runtimes, the first runtime in this list wins. */
export const RUNTIMES: readonly Runtime[] = [openClaw, claudeCode, geminiCli, hermes, codex];

export const DEFAULT_RUNTIME = openClaw.name;

export const bootSettingsSchema: z.ZodType<BootSettings> = limitsSchema.extend(
  Object.fromEntries(RUNTIMES.flatMap(({ settings }) => Object.entries(settings))),
);

/** The runtime that a folder seems meant for. */
export function guessRuntime(host: Host): string {
  const folders = [
    host.local,
    ...listFoldersUpward(host.cwd).filter((folder) => isInsideFolder(host.workspace, folder)),
  ];
  const has = (name: string): boolean => folders.some((folder) => host.stat(join(folder, name)));
  const runtime =
    RUNTIMES.find((each) => each.isOwner?.(host) || each.markerFiles.some(has)) ??
    RUNTIMES.find((each) => each.isLikelyOwner?.(host));
  return runtime?.name ?? DEFAULT_RUNTIME;
}

/** `NAME[@VERSION]`, or a complete custom profile, so that a machine can use it without steward.yaml. */
export const runtimeSpecSchema = z.union([z.string(), namedCustomProfileSchema]);
export type RuntimeSpec = z.infer<typeof runtimeSpecSchema>;

/** If the spec has no version, this uses `fallbackVersion`, or else the newest version. */
export function getProfile(spec: RuntimeSpec, fallbackVersion?: string): Profile {
  if (typeof spec !== 'string') return createCustomProfile(spec);
  const [name = '', ...version] = spec.trim().split('@');
  const runtime = RUNTIMES.find((each) => each.name === name.toLowerCase());
  if (!runtime) {
    const names = RUNTIMES.map((each) => each.name);
    throw new StewardError(
      'invalid',
      `There is no runtime called "${name}".`,
      `Use ${formatList(names, 'or')}, or describe it under "profiles" in steward.yaml.`,
    );
  }
  return runtime.profile(version.length > 0 ? version.join('@') : fallbackVersion);
}

/** Undefined for a custom profile. */
export const findRuntime = (profile: Profile): Runtime | undefined =>
  RUNTIMES.find(({ name }) => name === profile.runtime);

/** The same runtime at the version that a machine reports. The spec is unchanged if that version is invalid. */
export function withRuntimeVersion(spec: RuntimeSpec, version: string | undefined): RuntimeSpec {
  if (typeof spec !== 'string' || !version) return spec;
  try {
    return formatRuntimeSpec(getProfile(getProfile(spec).runtime, version));
  } catch {
    return spec;
  }
}

export const listRuntimeSpecs = (): string[] =>
  RUNTIMES.flatMap(({ name, versions }) =>
    versions.length > 0 ? versions.map((version) => `${name}@${version}`) : name,
  );

export const formatRuntimeSpec = ({ runtime, version }: Profile): string =>
  version ? `${runtime}@${version}` : runtime;

export const formatProfileTitle = ({ title, version, evidence }: Profile): string =>
  [title, version, evidence === 'read' && '(unverified)', evidence === 'custom' && '(custom)']
    .filter(Boolean)
    .join(' ');

/** To be shown with any result that is based on unverified rules. */
export const getProfileWarnings = ({ title, evidence }: Profile): string[] =>
  evidence === 'read'
    ? [`${title}’s rules are unverified: they come from its source code, and were never checked by running it.`]
    : [];

export function assertSessionSupported(profile: Profile, session: SessionKind): void {
  if (profile.sessions.includes(session)) return;
  throw new StewardError(
    'invalid',
    `Steward cannot preview "${session}" sessions of ${formatProfileTitle(profile)}.`,
    `Use ${formatList(profile.sessions, 'or')}.`,
  );
}

export function assertLimitsSupported(profile: Profile, limits: BootLimits = {}): void {
  const kind = LIMIT_KINDS.find((each) => limits[each] !== undefined && !profile.limits[each]);
  if (kind)
    throw new StewardError(
      'invalid',
      `${formatProfileTitle(profile)} has no setting for ${LIMIT_LABELS[kind]}.`,
      'Leave that limit out.',
    );
}
