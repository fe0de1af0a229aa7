// Detects that one of Steward's own records is damaged.
import { StewardError } from '../../../shared/base/errors.ts';

export const REPAIR_HINT = 'Run `steward doctor --repair` in the fleet.';

/** Other errors, such as a format that is too new, are not damage. A repair must not touch those files. */
export const isDamageError = (error: unknown): error is StewardError =>
  error instanceof StewardError && error.kind === 'invalid';

/** Calls `read`, and returns what is wrong if the record is damaged. */
export function findDamage(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (isDamageError(error)) return error.message.replace(/\.?$/, '.');
    throw error;
  }
}
