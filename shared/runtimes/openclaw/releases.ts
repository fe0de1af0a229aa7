import { StewardError, sure } from '../../base/errors.ts';
import { FIRST_RULES, HISTORY, type RuleChange, type Rules } from './history.ts';

/** How one OpenClaw release boots. */
export type Release = Rules & Pick<RuleChange, 'version' | 'evidence'>;

const KNOWN: Release[] = [];
for (const change of HISTORY) KNOWN.push({ ...(KNOWN.at(-1) ?? FIRST_RULES), ...change });

/** The recorded releases, oldest first. */
export const RELEASES: readonly Release[] = KNOWN.filter((release) => release.evidence === 'recorded');

export const MAX_FILE_BYTES = 2_097_152;
export const VERSION = /^(\d{4})\.(\d{1,2})\.(\d{1,2})(?:-[\w.]+)?$/;

/** A beta or a re-issue ranks with the release that it is named after. */
function rankOf(version: string): number {
  const [, year, month, patch] = VERSION.exec(version) ?? [];
  if (!year) {
    throw new StewardError(
      'invalid',
      `"${version}" is not an OpenClaw version.`,
      'Write it as `openclaw --version` prints it, such as openclaw@2026.9.6.',
    );
  }
  return (Number(year) * 100 + Number(month)) * 100 + Number(patch);
}

export const isAtLeast = (version: string, other: string): boolean => rankOf(version) >= rankOf(other);

/** Rules apply from the release that introduces them, so a later release is never used, however close it is. */
const inForce = (releases: readonly Release[], version: string): Release =>
  releases.findLast((release) => isAtLeast(version, release.version)) ?? sure(releases[0]);

export const nearestRelease = (version: string): Release => inForce(KNOWN, version);
export const nearestRecorded = (version: string): Release => inForce(RELEASES, version);

/**
 * The guard is absent from 2026.7.1 and present in 2026.7.33, the next release. The betas of 2026.7.2 count as having
 * it, because assuming it too early only makes an edit wait.
 */
export const guardsMemory = (version: string): boolean => isAtLeast(version, '2026.7.2');
