import type { ReactNode } from 'react';

/** The last word or two, or else the last few letters. */
const NAME_ENDING = /^(.+?)([-_/ ].{1,10}|.{5})$/u;
const MAX_UNSPLIT_LENGTH = '@memory/MEMORY.md'.length;

/** A name that gives up its middle when room is short, since names of one kind differ at their ends. */
export function LongName({ name, className = '' }: { name: string; className?: string }): ReactNode {
  const [, start = name, end] = (name.length > MAX_UNSPLIT_LENGTH && NAME_ENDING.exec(name)) || [];
  return (
    <span className={`long-name ${end ? 'split' : ''} ${className}`} title={name}>
      <span>{start}</span>
      {end && <span>{end}</span>}
    </span>
  );
}
