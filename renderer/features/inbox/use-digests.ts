import type { NotesOfDay } from '../../../core/fleet/review/digest.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { compareNatural } from '../../../shared/base/text/sort.ts';
import { DAY_MS, formatLocalDay } from '../../../shared/base/text/time.ts';
import { useCommand } from '../../api/hooks.ts';
import type { FleetProject } from '../../state/project.ts';

/** What one agent wrote in its notes, newest day first. */
export interface Digest {
  readonly agent: string;
  readonly days: readonly NotesOfDay[];
}

export function useDigests({ root, members }: FleetProject): { digests: Digest[]; problem: Problem | undefined } {
  // Only a new snapshot brings notes, so a decision does not make the core read them again.
  const { result, problem } = useCommand('review.notes', { root }, members.map(({ health }) => health.heardAt).join());
  const digests = [...groupBy(result?.days ?? [], ({ agent }) => agent)].map(([agent, days]) => ({ agent, days }));
  return { digests: digests.toSorted((a, b) => compareNatural(a.agent, b.agent)), problem };
}

/** `day` is YYYY-MM-DD. */
export function describeDay(day: string): string {
  if (day === formatLocalDay(new Date())) return 'today';
  if (day === formatLocalDay(new Date(Date.now() - DAY_MS))) return 'yesterday';
  return `on ${new Date(`${day}T12:00`).toLocaleDateString(undefined, { day: 'numeric', month: 'short' })}`;
}

/** Counts the notes of the newest day. */
export const countNotes = ({ days: [newest] }: Digest): string =>
  newest ? `${pluralize(newest.notes.length, 'note')} ${describeDay(newest.day)}` : '';
