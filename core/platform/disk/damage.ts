// One of Steward's own records that cannot be read.
import { StewardError } from '../../../shared/base/errors.ts';

export const REPAIR = 'Run `steward doctor --repair` in the fleet.';

/** Any other error, such as a format that is too new, is no damage, and no repair may touch that file. */
export const isDamage = (error: unknown): error is StewardError =>
  error instanceof StewardError && error.kind === 'invalid';

/** What is wrong with the record that `read` reads, if it is damaged. */
export function damageIn(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (isDamage(error)) return error.message.replace(/\.?$/, '.');
    throw error;
  }
}
