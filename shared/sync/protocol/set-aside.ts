// Links, folders and files that sync moved away so that it could write a file, and that cannot be sent for review.
import { z } from 'zod';
import { formatMegabytes, LIMITS } from '../../base/limits.ts';
import { DAY_MS, getAgeMs } from '../../base/text/time.ts';

const KIND_LABELS = {
  link: 'a symbolic link',
  folder: 'a folder',
  file: 'a file that does not sync',
  'too-large': `a file larger than ${formatMegabytes(LIMITS.fileBytes)}`,
  unreadable: 'a file that could not be read',
} as const;

export const setAsideSchema = z.object({
  /** The path of the file that it blocked. */
  path: z.string(),
  what: z.enum(['link', 'folder', 'file', 'too-large', 'unreadable']),
  /** Where it is now, on that machine. */
  keptAt: z.string(),
  time: z.string(),
});
export type SetAsideFile = z.infer<typeof setAsideSchema>;

export const describeSetAside = ({ path, what, keptAt }: SetAsideFile): string =>
  `Sync found ${KIND_LABELS[what]} in the way of ${path}, and moved it out of the workspace. It is kept on that machine, at ${keptAt}.`;

interface RoundSummary {
  /** The files with a held change, before the round and after it. */
  readonly held: readonly [before: readonly string[], after: readonly string[]];
  readonly isDeployment: boolean;
  readonly now: Date;
}

/** An item is reported until the steward decides on its file's held change, or deploys more than a day later. */
export function dropResolvedSetAside(
  earlier: readonly SetAsideFile[],
  { held: [before, after], isDeployment, now }: RoundSummary,
): SetAsideFile[] {
  return earlier.filter(
    ({ path, time }) =>
      after.includes(path) || !(before.includes(path) || (isDeployment && getAgeMs(time, now) > DAY_MS)),
  );
}
