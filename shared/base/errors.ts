export type ErrorKind =
  | 'invalid' // the input cannot be parsed, or is not valid
  | 'missing'
  | 'limit'
  | 'outdated' // based on something that has changed since
  | 'busy'
  | 'disk'
  | 'remote'
  | 'refused'
  | 'bug';

/** An error as plain data, which can cross threads and HTTP. `next` tells the user what to do about it. */
export interface Problem {
  readonly kind: ErrorKind;
  readonly message: string;
  readonly next: string;
  /** The ids of the secrets that caused it. They may be false alarms. */
  readonly secrets?: readonly string[] | undefined;
  /** The line of steward.yaml that caused it. */
  readonly settingsLine?: number | undefined;
}

export class StewardError extends Error implements Problem {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly next: string,
    readonly secrets?: readonly string[],
    readonly settingsLine?: number,
  ) {
    super(message);
  }

  static from({ kind, message, next, secrets, settingsLine }: Problem): StewardError {
    return new StewardError(kind, message, next, secrets, settingsLine);
  }
}

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function toProblem(error: unknown): Problem {
  if (error instanceof StewardError) {
    const { kind, message, next, secrets, settingsLine } = error;
    return { kind, message, next, ...(secrets && { secrets }), ...(settingsLine && { settingsLine }) };
  }
  return {
    kind: 'bug',
    message: `Something unexpected went wrong: ${getErrorMessage(error)}`,
    next: 'Try again. If it keeps happening, report it with this message.',
  };
}

/** For a value that the code's own logic guarantees, such as an index that it has just computed. */
export function assertDefined<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new Error('Expected a value, but got null or undefined');
  return value;
}
