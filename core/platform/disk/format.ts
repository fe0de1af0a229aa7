import { StewardError } from '../../../shared/base/errors.ts';

/** The format version of every record that Steward writes. It also reads earlier versions. */
export const FORMAT = 2;

export const UPDATE_HINT = 'Update Steward on this machine.';

export class NewerFormatError extends StewardError {
  constructor(name: string, format: number) {
    super(
      'refused',
      `${name} is in format ${format}, but this version of Steward reads only format ${FORMAT} and older.`,
      UPDATE_HINT,
    );
  }
}

export function checkFormat(format: number | undefined, name: string): void {
  if (format !== undefined && format > FORMAT) throw new NewerFormatError(name, format);
}
