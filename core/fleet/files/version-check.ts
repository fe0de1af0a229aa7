// An action carries a hash of what the user was shown, and is refused if that has changed since.
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';

/** Undefined means that the file does not exist. */
export const getTextVersion = (text: string | undefined): string => shortHash(text ?? null);

/** `seen` is the hash that the user was shown, and is optional on the command line. `what` starts the error message. */
export function checkSeenVersion(seen: string | undefined, version: string, what: string): void {
  if (seen !== undefined && seen !== version)
    throw new StewardError(
      'outdated',
      `${what} has changed since it was shown.`,
      'Nothing was changed. Review the current difference, and try again.',
    );
}
