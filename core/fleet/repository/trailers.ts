// Trailers are the machine-readable part of Steward's commit messages. Subjects are only for people.
import type { Commit } from '../../platform/git/formats.ts';

type TrailerName = 'Action' | 'Undoes' | 'Computer' | 'Sequence' | 'Signature';
export type Trailers = Readonly<Partial<Record<TrailerName, string | undefined>>>;

const TRAILER_BLOCK = /\n\n(?:Steward-\w+: [\w-]+(?:\n|$))+$/;

export const isMadeBySteward = ({ author }: Commit): boolean => author.email === 'steward@localhost';

export function parseTrailers(message: string): Trailers {
  const lines = TRAILER_BLOCK.exec(message)?.[0] ?? '';
  const matches = [...lines.matchAll(/Steward-(\w+): (.*)/g)];
  return Object.fromEntries(matches.map(([, name = '', value]) => [name, value] as const));
}

export const withoutTrailers = (message: string): string => message.replace(TRAILER_BLOCK, '').trimEnd();

/** Keeps the trailers that the message already has. */
export function withTrailers(message: string, trailers: Trailers): string {
  const lines = Object.entries({ ...parseTrailers(message), ...trailers }).flatMap(([name, value]) =>
    value === undefined ? [] : `Steward-${name}: ${value}`,
  );
  return `${withoutTrailers(message)}\n\n${lines.join('\n')}`;
}
