export type ErrorKind =
  | 'invalid' // input that cannot be read as what it should be
  | 'missing'
  | 'limit'
  | 'outdated' // based on something that has changed since
  | 'busy'
  | 'disk'
  | 'remote'
  | 'refused'
  | 'bug';

/** An error as it crosses a thread or the wire, and as people read it: a cause and a next step. */
export interface Problem {
  readonly kind: ErrorKind;
  readonly message: string;
  readonly next: string;
}

export class StewardError extends Error implements Problem {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly next: string,
  ) {
    super(message);
  }

  static from({ kind, message, next }: Problem): StewardError {
    return new StewardError(kind, message, next);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function problemOf(error: unknown): Problem {
  if (error instanceof StewardError) return { kind: error.kind, message: error.message, next: error.next };
  return {
    kind: 'bug',
    message: `Something unexpected went wrong: ${messageOf(error)}`,
    next: 'Try again. If it keeps happening, report it with this message.',
  };
}

/** For a value that the code's own logic guarantees, such as an index that it has just computed. */
export function sure<T>(value: T | null | undefined): T {
  if (value === undefined || value === null) throw new Error('A value that must exist is missing');
  return value;
}
