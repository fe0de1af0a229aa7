import { StewardError } from '../../shared/errors.ts';

/** The format of every record that Steward writes. It reads the earlier ones too. */
export const FORMAT = 2;

export const UPDATE = 'Update Steward on this machine.';

export function checkFormat(format: number | undefined, name: string): void {
  if (format !== undefined && format > FORMAT)
    throw new StewardError(
      'refused',
      `${name} is in format ${format}, and this Steward reads format ${FORMAT}.`,
      UPDATE,
    );
}
