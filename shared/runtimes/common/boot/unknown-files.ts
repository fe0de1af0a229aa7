// Computes a boot when Steward cannot read every file.
import { formatMegabytes, LIMITS } from '../../../base/limits.ts';
import { pickByKey } from '../../../base/paths/files.ts';
import type { SessionKind } from '../../../base/sessions.ts';
import { formatList } from '../../../base/text/format.ts';
import {
  findBootFile,
  isAttempted,
  isAttemptedIn,
  type Boot,
  type BootFile,
  type BootSource,
  type Profile,
  type SkipReason,
} from './boot.ts';

export const SKIP_REASON_LABELS: Record<SkipReason, string> = {
  'too-large': `it is over ${formatMegabytes(LIMITS.fileBytes)}`,
  unreadable: 'it cannot be read',
  'link-inside': 'it is a symbolic link',
  'link-outside': 'it is a symbolic link, or is under a symbolic link',
  'hard-link': 'it is hard-linked',
  'odd-name': 'its name contains a backslash, a control character or bytes that are not UTF-8',
};

const SKIP_REASON_FIXES: Partial<Record<SkipReason, string>> = {
  'too-large': `On its machine, split the file or reduce it to under ${formatMegabytes(LIMITS.fileBytes)}.`,
  unreadable: 'On its machine, make it an ordinary file that the user who runs sync can read.',
  'odd-name': 'On its machine, rename the file.',
};

export const getSkipReasonFix = (skipReason: SkipReason): string =>
  SKIP_REASON_FIXES[skipReason] ?? 'On its machine, replace the link with an ordinary file.';

/** Why Steward cannot see a file, without a full stop. Undefined if it can. */
export function explainUnknownFile({ files, skipReasons }: BootSource, name: string): string | undefined {
  const skipReason = files[name] === null ? skipReasons[name] : undefined;
  return skipReason && `Steward cannot see ${name}: ${SKIP_REASON_LABELS[skipReason]}`;
}

/** Longer than any budget, but short enough that no runtime refuses it. Its lines say "Never", so they also fill a digest. */
const createLongText = (): string =>
  Array.from({ length: 3_000 }, (_, n) => `- Never ${n} ${'x'.repeat(90)}\n`).join('');

const markUnknown = (file: BootFile, reason: string): BootFile => ({
  ...file,
  status: 'unknown',
  reason,
  survival: 0,
  kept: [],
  rewritten: [],
  removed: [],
});

/**
 * The profile's boot, with the status `unknown` for each file that the session would load but Steward cannot see,
 * and for each file that fits only if those files are short.
 */
export function computeBoot(profile: Profile, source: BootSource, session: SessionKind): Boot {
  const boot = profile.boot(source, session);
  const unreadNames = Object.keys(source.skipReasons).filter(
    (name) =>
      explainUnknownFile(source, name) &&
      source.skipReasons[name] !== 'odd-name' &&
      (profile.codingAgent ? source.isReported : profile.mayLoad(name, source.settings)),
  );
  if (unreadNames.length === 0) return boot;

  const longText = createLongText();
  const files = { ...source.files, ...Object.fromEntries(unreadNames.map((name) => [name, longText])) };
  const bootIfLong = profile.boot({ ...source, files }, session);
  // In a local folder, Steward knows whether the runtime refuses a file. A snapshot has too little detail to tell.
  const skipReasons = pickByKey(source.skipReasons, (name) => !unreadNames.includes(name));
  const bootIfReadable = source.isReported ? profile.boot({ ...source, files, skipReasons }, session) : bootIfLong;
  const unknowns = unreadNames.filter(
    (name) =>
      [boot, bootIfReadable].some((each) => isAttemptedIn(each, name)) ||
      (profile.codingAgent && profile.bootFiles.includes(name)),
  );
  if (unknowns.length === 0) return boot;
  return {
    ...boot,
    files: boot.files.map((file) => {
      if (unknowns.includes(file.name)) return markUnknown(file, explainUnknownFile(source, file.name) ?? file.reason);
      return file.status === 'whole' && findBootFile(bootIfLong, file.name)?.status !== 'whole'
        ? markUnknown(file, `The room left for it depends on ${formatList(unknowns)}, which Steward cannot see`)
        : file;
    }),
  };
}

/** True if the totals of the boot cannot be known. */
export const isBootUncertain = (boot: Boot): boolean =>
  boot.staleReason !== undefined || boot.files.some(({ status }) => status === 'unknown');

/** A boot from an outdated snapshot is still used to check a deployment, but its files are displayed as unknown. */
export const toDisplayedFile = ({ staleReason }: Boot, file: BootFile): BootFile =>
  staleReason && isAttempted(file) ? markUnknown(file, staleReason) : file;
