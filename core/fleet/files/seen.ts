// An action names the state that its user was shown, and is refused if that has changed.
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { Step } from './act.ts';

/** Undefined stands for no file. */
export const versionOfText = (text: string | undefined): string => shortHash(text ?? null);

export const versionOfSteps = (steps: readonly Step[]): string => shortHash(steps);

/** `seen` is optional on the command line. `what` starts a sentence. */
export function checkSeen(seen: string | undefined, version: string, what: string): void {
  if (seen !== undefined && seen !== version)
    throw new StewardError(
      'outdated',
      `${what} has changed since it was shown.`,
      'Nothing was changed. Look at the difference as it is now, and try again.',
    );
}
