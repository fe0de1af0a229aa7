import { assertDefined, StewardError } from '../../base/errors.ts';
import { FIRST_RULES, RULE_CHANGES, type OpenClawRules, type RuleChange } from './rules.ts';

/** How one OpenClaw release boots. */
export type OpenClawRelease = OpenClawRules & Pick<RuleChange, 'version' | 'evidence'>;

const KNOWN_RELEASES: OpenClawRelease[] = [];
for (const change of RULE_CHANGES) KNOWN_RELEASES.push({ ...(KNOWN_RELEASES.at(-1) ?? FIRST_RULES), ...change });

/** The recorded releases, oldest first. */
export const RECORDED_RELEASES: readonly OpenClawRelease[] = KNOWN_RELEASES.filter(
  (release) => release.evidence === 'recorded',
);

export const MAX_FILE_BYTES = 2_097_152;
export const VERSION_PATTERN = /^(\d{4})\.(\d{1,2})\.(\d{1,2})(?:-[\w.]+)?$/;

/** A beta or a re-issue ranks with the release that it is named after. */
function rankVersion(version: string): number {
  const [, year, month, patch] = VERSION_PATTERN.exec(version) ?? [];
  if (!year) {
    throw new StewardError(
      'invalid',
      `"${version}" is not an OpenClaw version.`,
      'Write it as `openclaw --version` prints it, such as openclaw@2026.9.6.',
    );
  }
  return (Number(year) * 100 + Number(month)) * 100 + Number(patch);
}

export const isVersionAtLeast = (version: string, other: string): boolean => rankVersion(version) >= rankVersion(other);

/** The newest release that is not later than `version`. A later one is never used, because its rules did not exist yet. */
const findApplicableRelease = (releases: readonly OpenClawRelease[], version: string): OpenClawRelease =>
  releases.findLast((release) => isVersionAtLeast(version, release.version)) ?? assertDefined(releases[0]);

export const getOpenClawRelease = (version: string): OpenClawRelease => findApplicableRelease(KNOWN_RELEASES, version);
export const getRecordedRelease = (version: string): OpenClawRelease =>
  findApplicableRelease(RECORDED_RELEASES, version);

/**
 * The guard drops memory files after an outside edit. It is absent from 2026.7.1 and present in 2026.7.33, the next release.
 * The betas of 2026.7.2 count as having it, because assuming it too early only delays an edit.
 */
export const hasMemoryGuard = (version: string): boolean => isVersionAtLeast(version, '2026.7.2');
