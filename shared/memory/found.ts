// An entry as an agent is told it.
import type { Cited } from '../ledger/event.ts';
import { idOf, type Entry } from '../search/entry.ts';
import { failingNote } from './work.ts';

const LONGEST_TOLD = 1_500;
const LONGEST_CITED = 300;

const cutTo = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most).replace(/[\ud800-\udbff]$/, '')}…` : text;

export interface Found extends Entry {
  readonly id: string;
  readonly warning?: string | undefined;
}

export const foundOf = <Item extends Entry>(entry: Item, failing: ReadonlyMap<string, number>): Item & Found => ({
  ...entry,
  id: idOf(entry),
  warning: failingNote(entry, failing),
});

export const foundLine = ({ id, path, heading, date, status, text, warning }: Found): string =>
  `${cutTo(text, LONGEST_TOLD)} [${[id, status, heading ? `${path} › ${heading}` : path, date].filter(Boolean).join(', ')}]${warning ? ` ${warning}` : ''}`;

export const citedOf = ({ id, path, heading, text, status }: Found): Cited => ({
  id,
  path,
  heading: cutTo(heading, 100),
  text: cutTo(text, LONGEST_CITED),
  status,
});
