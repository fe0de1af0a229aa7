// An agent's decisions, attempts and checkpoints, read from its ledger.
import { pickByKey, type Files } from '../../base/paths/files.ts';
import { DAY_MS, getAgeMs } from '../../base/text/time.ts';
import { filterEventsByKind, type RecordedEvent, type TimedEvent } from '../../documents/ledger/event.ts';
import { getSharedName } from '../../sync/fleet/render.ts';
import { DECISIONS_PSEUDO_PATH, getEntryId, type SearchEntry } from '../search/entry.ts';
import { countExtraTerms, isSameTask } from '../search/terms.ts';

export type AgentDecision = RecordedEvent<'decision'>;
export type Attempt = RecordedEvent<'attempt'>;
export type Checkpoint = RecordedEvent<'checkpoint'>;

export interface WorkLog {
  readonly decisions: readonly AgentDecision[];
  readonly attempts: readonly Attempt[];
  readonly checkpoints: readonly Checkpoint[];
}

export const isWorkEvent = ({ event }: TimedEvent): boolean =>
  event.kind === 'decision' || event.kind === 'attempt' || event.kind === 'checkpoint';

export const buildWorkLog = (events: readonly TimedEvent[]): WorkLog => ({
  decisions: filterEventsByKind(events, 'decision'),
  attempts: filterEventsByKind(events, 'attempt'),
  checkpoints: filterEventsByKind(events, 'checkpoint'),
});

/** An attempt that failed longer ago may work by now, so it is ignored. It stays in the ledger. */
const MAX_ATTEMPT_AGE_DAYS = 14;

export const getRecentAttempts = ({ attempts }: WorkLog, now: Date): Attempt[] =>
  attempts.filter(({ time }) => getAgeMs(time, now) < MAX_ATTEMPT_AGE_DAYS * DAY_MS);

export const findTaskAttempts = (work: WorkLog, task: string, now: Date): Attempt[] =>
  getRecentAttempts(work, now).filter((attempt) => attempt.task !== '' && isSameTask(attempt.task, task));

/** The latest checkpoint with the same words as the task, or else the latest with similar words. */
export const findCheckpoint = ({ checkpoints }: WorkLog, task: string): Checkpoint | undefined =>
  checkpoints.findLast((checkpoint) => countExtraTerms(checkpoint.task, task) === 0) ??
  checkpoints.findLast((checkpoint) => isSameTask(checkpoint.task, task));

const MIN_FAILURES = 2;

/** How often each source has failed since it last worked, by its lower-case name. */
export function findFailingSources(work: WorkLog, now: Date): Map<string, number> {
  const failures = new Map<string, number>();
  for (const { source, result } of getRecentAttempts(work, now)) {
    const name = source?.trim().toLowerCase();
    if (name) failures.set(name, result === 'failed' ? (failures.get(name) ?? 0) + 1 : 0);
  }
  return new Map([...failures].filter(([, times]) => times >= MIN_FAILURES));
}

const toSpacedWords = (text: string): string => ` ${text.toLowerCase()} `.replace(/[^\p{L}\p{N}]+/gu, ' ');

/** A warning if the entry's id, path or text names a source that keeps failing. `failures` has counts by source. */
export function getFailingSourceWarning(entry: SearchEntry, failures: ReadonlyMap<string, number>): string | undefined {
  for (const [source, times] of failures) {
    if (
      [getEntryId(entry), entry.path.toLowerCase()].includes(source) ||
      (source.length > 3 && toSpacedWords(entry.text).includes(toSpacedWords(source)))
    )
      return `The source ${source} has failed the last ${times} times.`;
  }
  return undefined;
}

export const formatAgentDecision = (record: Pick<AgentDecision, 'id' | 'decision' | 'reasoning'>): string =>
  `${record.decision} Why: ${record.reasoning} (decision ${record.id})`;

export const indexBySupersededId = (decisions: readonly AgentDecision[]): Map<string | undefined, AgentDecision> =>
  new Map(decisions.map((decision) => [decision.supersedes, decision]));

/** The workspace file with the agent decisions that the steward has shared. */
export const SHARED_DECISIONS = 'memory/decisions.md';

export const containsDecision = (text: string | undefined, id: string | undefined): boolean =>
  text?.includes(`(decision ${id})`) ?? false;

/** Marks a shared decision as superseded as soon as the agent that made it has recorded a replacement. */
export function withSuperseded<Each extends SearchEntry>(entries: Each[], decisions: readonly AgentDecision[]): Each[] {
  if (getSharedName(entries[0]?.path ?? '') !== SHARED_DECISIONS) return entries;
  return entries.map((entry) =>
    decisions.some(({ supersedes }) => containsDecision(entry.text, supersedes))
      ? { ...entry, status: 'superseded' }
      : entry,
  );
}

/** Leaves out the decisions that the `approved` files already contain. */
export function toDecisionEntries(decisions: readonly AgentDecision[], approved: Files): SearchEntry[] {
  const superseded = indexBySupersededId(decisions);
  const shared = Object.values(pickByKey(approved, (path) => getSharedName(path) === SHARED_DECISIONS)).join('\n');
  return decisions
    .filter(({ id }) => !containsDecision(shared, id))
    .map((decision) => ({
      path: DECISIONS_PSEUDO_PATH,
      heading: decision.task,
      text: formatAgentDecision(decision),
      line: 0,
      date: decision.time.slice(0, 10),
      status: superseded.has(decision.id) ? 'superseded' : 'unreviewed',
    }));
}

export const formatAttempt = ({ strategy, result, detail, source, time }: Attempt): string =>
  `${result === 'failed' ? 'Failed' : 'Succeeded'} on ${time.slice(0, 10)}: ${strategy}${source ? ` (source: ${source})` : ''}${detail ? `. ${detail}` : ''}`;

/** Next steps come before finished work, because a small budget cuts from the end. */
export const formatCheckpoint = ({ task, state, intent, changes, decisions, next, time }: Checkpoint): string[] => [
  `“${task}”, as of ${time.slice(0, 16).replace('T', ' ')} UTC: ${state}`,
  ...(intent ? [`Intent: ${intent}`] : []),
  ...next.map((step) => `Next: ${step}`),
  ...changes.map((change) => `Changed: ${change}`),
  ...decisions.map((decision) => `Decided: ${decision}`),
];
