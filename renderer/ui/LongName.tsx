import type { ReactNode } from 'react';

/** The last word or two, or else the last few letters. */
const NAME_ENDING = /^(.+?)([-_/ ].{1,10}|.{5})$/u;
const MAX_UNSPLIT_LENGTH = '@memory/MEMORY.md'.length;

/** Shortens a name in the middle when space is tight, because similar names differ at the end. */
export function LongName({ name, className = '' }: { name: string; className?: string }): ReactNode {
  const [, start = name, end] = (name.length > MAX_UNSPLIT_LENGTH && NAME_ENDING.exec(name)) || [];
  return (
    <span className={`long-name ${end ? 'split' : ''} ${className}`} title={name}>
      <span>{start}</span>
      {end && <span>{end}</span>}
    </span>
  );
}
