// An agent's decisions, attempts and checkpoints, read from its ledger.
import { pickFiles, type Files } from '../../base/paths/paths.ts';
import { ageOf, DAY_MS } from '../../base/text/time.ts';
import { ofKind, type Recorded, type Timed } from '../../documents/ledger/event.ts';
import { sharedNameOf } from '../../sync/fleet/render.ts';
import { DECISIONS, idOf, type Entry } from '../search/entry.ts';
import { distanceOf, isSameTask } from '../search/terms.ts';

export type Decision = Recorded<'decision'>;
export type Attempt = Recorded<'attempt'>;
export type Checkpoint = Recorded<'checkpoint'>;

export interface Work {
  readonly decisions: readonly Decision[];
  readonly attempts: readonly Attempt[];
  readonly checkpoints: readonly Checkpoint[];
}

export const isWork = ({ event }: Timed): boolean =>
  event.kind === 'decision' || event.kind === 'attempt' || event.kind === 'checkpoint';

export const workIn = (events: readonly Timed[]): Work => ({
  decisions: ofKind(events, 'decision'),
  attempts: ofKind(events, 'attempt'),
  checkpoints: ofKind(events, 'checkpoint'),
});

/** An attempt that failed longer ago may work by now, so it is ignored. It stays in the ledger. */
const ATTEMPT_DAYS = 14;

export const recentAttempts = ({ attempts }: Work, now: Date): Attempt[] =>
  attempts.filter(({ time }) => ageOf(time, now) < ATTEMPT_DAYS * DAY_MS);

export const attemptsOn = (work: Work, task: string, now: Date): Attempt[] =>
  recentAttempts(work, now).filter((attempt) => attempt.task !== '' && isSameTask(attempt.task, task));

/** The latest checkpoint with the same words as the task, or else the latest with similar words. */
export const checkpointOf = ({ checkpoints }: Work, task: string): Checkpoint | undefined =>
  checkpoints.findLast((checkpoint) => distanceOf(checkpoint.task, task) === 0) ??
  checkpoints.findLast((checkpoint) => isSameTask(checkpoint.task, task));

const LEAST_FAILURES = 2;

/** How often each source has failed since it last worked, by its lower-case name. */
export function failingSources(work: Work, now: Date): Map<string, number> {
  const failures = new Map<string, number>();
  for (const { source, result } of recentAttempts(work, now)) {
    const name = source?.trim().toLowerCase();
    if (name) failures.set(name, result === 'failed' ? (failures.get(name) ?? 0) + 1 : 0);
  }
  return new Map([...failures].filter(([, times]) => times >= LEAST_FAILURES));
}

const spaced = (text: string): string => ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, ' ');

/** A warning for an entry that is a failing source, is in one, or mentions one. */
export function failingNote(entry: Entry, failing: ReadonlyMap<string, number>): string | undefined {
  for (const [source, times] of failing) {
    if (
      [idOf(entry), entry.path.toLowerCase()].includes(source) ||
      (source.length > 3 && spaced(entry.text).includes(spaced(source)))
    )
      return `The source ${source} has failed the last ${times} times.`;
  }
  return undefined;
}

export const decisionText = ({ id, decision, reasoning }: Pick<Decision, 'id' | 'decision' | 'reasoning'>): string =>
  `${decision} Why: ${reasoning} (decision ${id})`;

export const supersededIn = (decisions: readonly Decision[]): Map<string | undefined, Decision> =>
  new Map(decisions.map((decision) => [decision.supersedes, decision]));

/** The workspace file with the agent decisions that the steward has shared. */
export const SHARED_DECISIONS = 'memory/decisions.md';

export const isSharedIn = (text: string | undefined, id: string | undefined): boolean =>
  text?.includes(`(decision ${id})`) ?? false;

/** For the agent that made a shared decision, it is superseded as soon as that agent records its replacement. */
export function withSuperseded<Each extends Entry>(entries: Each[], decisions: readonly Decision[]): Each[] {
  if (sharedNameOf(entries[0]?.path ?? '') !== SHARED_DECISIONS) return entries;
  return entries.map((entry) =>
    decisions.some(({ supersedes }) => isSharedIn(entry.text, supersedes)) ? { ...entry, status: 'superseded' } : entry,
  );
}

/** Leaves out the decisions that the `approved` files already contain. */
export function decisionEntries(decisions: readonly Decision[], approved: Files): Entry[] {
  const superseded = supersededIn(decisions);
  const shared = Object.values(pickFiles(approved, (path) => sharedNameOf(path) === SHARED_DECISIONS)).join('\n');
  return decisions
    .filter(({ id }) => !isSharedIn(shared, id))
    .map((decision) => ({
      path: DECISIONS,
      heading: decision.task,
      text: decisionText(decision),
      line: 0,
      date: decision.time.slice(0, 10),
      status: superseded.has(decision.id) ? 'superseded' : 'unreviewed',
    }));
}

export const attemptLine = ({ strategy, result, detail, source, time }: Attempt): string =>
  `${result === 'failed' ? 'Failed' : 'Succeeded'} on ${time.slice(0, 10)}: ${strategy}${source ? ` (source: ${source})` : ''}${detail ? `. ${detail}` : ''}`;

/** Next steps come before finished work, because a small budget cuts from the end. */
export const checkpointLines = ({ task, state, intent, changes, decisions, next, time }: Checkpoint): string[] => [
  `“${task}”, as of ${time.slice(0, 16).replace('T', ' ')} UTC: ${state}`,
  ...(intent ? [`Intent: ${intent}`] : []),
  ...next.map((step) => `Next: ${step}`),
  ...changes.map((change) => `Changed: ${change}`),
  ...decisions.map((decision) => `Decided: ${decision}`),
];
