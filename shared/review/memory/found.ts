// A search entry in the form that an agent receives.
import { clipped } from '../../base/text/wording.ts';
import type { Cited } from '../../documents/ledger/event.ts';
import { factOf, idOf, type Entry } from '../search/entry.ts';
import { failingNote } from './work.ts';

const LONGEST_CITED = 300;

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
  `${text} [${[id, status, heading ? `${path} › ${heading}` : path, date].filter(Boolean).join(', ')}]${warning ? ` ${warning}` : ''}`;

export const citedOf = ({ id, path, heading, text, status }: Found): Cited => ({
  id,
  path,
  heading: clipped(heading, 100),
  text: clipped(text, LONGEST_CITED),
  fact: factOf(text),
  status,
});

/** What has happened to an entry since an agent received it. */
export type Since = 'stands' | 'changed' | 'rejected' | 'unknown';

export const isGone = (since: Since): boolean => since === 'changed' || since === 'rejected';
