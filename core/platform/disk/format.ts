import { StewardError } from '../../../shared/base/errors.ts';

/** The format version of every record that Steward writes. It also reads earlier versions. */
export const FORMAT = 2;

export const UPDATE = 'Update Steward on this machine.';

export class NewerFormat extends StewardError {
  constructor(name: string, format: number) {
    super('refused', `${name} is in format ${format}, and this Steward reads format ${FORMAT}.`, UPDATE);
  }
}

export function checkFormat(format: number | undefined, name: string): void {
  if (format !== undefined && format > FORMAT) throw new NewerFormat(name, format);
}
