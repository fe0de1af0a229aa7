// A search entry in the form that an agent receives.
import { truncate } from '../../base/text/format.ts';
import type { CitedEntry } from '../../documents/ledger/event.ts';
import { getEntryId, hashFact, type SearchEntry } from '../search/entry.ts';
import { getFailingSourceWarning } from './work-log.ts';

const MAX_CITATION_LENGTH = 300;

export interface MemoryResult extends SearchEntry {
  readonly id: string;
  readonly warning?: string | undefined;
}

export const toMemoryResult = <Item extends SearchEntry>(
  entry: Item,
  failures: ReadonlyMap<string, number>,
): Item & MemoryResult => ({ ...entry, id: getEntryId(entry), warning: getFailingSourceWarning(entry, failures) });

export const formatMemoryResult = ({
  id,
  path,
  heading,
  date,
  status,
  isInNote,
  text,
  warning,
}: MemoryResult): string =>
  `${text} [${[id, status, isInNote && 'in a note', heading ? `${path} › ${heading}` : path, date].filter(Boolean).join(', ')}]${warning ? ` ${warning}` : ''}`;

export const toCitation = ({ id, path, heading, text, status }: MemoryResult): CitedEntry => ({
  id,
  path,
  heading: truncate(heading, 100),
  text: truncate(text, MAX_CITATION_LENGTH),
  fact: hashFact(text),
  status,
});

/** Where a cited entry is from, and its status unless it was approved. */
export const formatCitationSource = ({ path, status }: CitedEntry): string =>
  status === 'approved' ? path : `${path}, ${status === 'note' ? 'a note' : `${status} at the time`}`;

/** What has happened to an entry since an agent received it. `stands` means that it is unchanged. */
export type CitationState = 'stands' | 'changed' | 'rejected' | 'unknown';

export const isCitationOutdated = (state: CitationState): boolean => state === 'changed' || state === 'rejected';
