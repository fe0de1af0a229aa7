// What a machine's ledger records.
import { z } from 'zod';
import { SESSION_KINDS } from '../../base/sessions.ts';
import { SEVERITIES } from '../constraints/constraint.ts';
import { TASK_STATES } from '../tasks/task.ts';
import { REASON_OUTCOMES } from './reason-outcome.ts';

/** One version of a memory entry, as the agent received it. The id changes when the text does. */
const citedEntrySchema = z.object({
  id: z.string(),
  path: z.string(),
  heading: z.string(),
  /** `text` is the start of the entry's text. `fact` is a key that identifies the whole text. */
  text: z.string(),
  fact: z.string(),
  status: z.string(),
});
export type CitedEntry = z.infer<typeof citedEntrySchema>;

const textListSchema = z.array(z.string());

export const ledgerEventSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('deployment'), number: z.number() }),
  /** `verdict` is the receipt's result. It is set only if the real prompt was seen. */
  z.object({ kind: z.literal('boot'), session: z.enum(SESSION_KINDS), verdict: z.string().optional() }),
  z.object({
    kind: z.literal('retrieval'),
    tool: z.enum(['search', 'briefing']),
    query: z.string(),
    entries: z.array(citedEntrySchema),
  }),
  z.object({
    kind: z.literal('preflight'),
    outcome: z.enum([...SEVERITIES, 'approved', 'allow']),
    action: z.string(),
    rules: textListSchema,
  }),
  z.object({
    kind: z.literal('decision'),
    id: z.string(),
    task: z.string(),
    decision: z.string(),
    reasoning: z.string(),
    evidence: textListSchema,
    constraints: textListSchema,
    supersedes: z.string().optional(),
    /** The entries that the agent named as evidence. If `isInferred`, the entries that it had just received instead. */
    restsOn: z.array(citedEntrySchema),
    isInferred: z.boolean(),
  }),
  z.object({
    kind: z.literal('attempt'),
    /** Empty for a tool call that a hook saw fail. */
    task: z.string(),
    strategy: z.string(),
    result: z.enum(['failed', 'succeeded']),
    detail: z.string().optional(),
    source: z.string().optional(),
  }),
  z.object({
    kind: z.literal('checkpoint'),
    task: z.string(),
    state: z.string(),
    intent: z.string().optional(),
    changes: textListSchema,
    decisions: textListSchema,
    next: textListSchema,
  }),
  z.object({
    kind: z.literal('task'),
    task: z.string(),
    state: z.enum(TASK_STATES),
    question: z.string().optional(),
    note: z.string().optional(),
  }),
  /** Recorded only if the outcome differs from that of the previous run. */
  z.object({ kind: z.literal('eval'), name: z.string(), passed: z.boolean(), cause: z.string().optional() }),
  z.object({ kind: z.literal('loop'), action: z.string(), times: z.number() }),
  /** What became of the reason for a rejection. Without `reason`, it is the message that a rejection was undone. */
  z.object({
    kind: z.literal('reason'),
    decision: z.string(),
    outcome: z.enum(REASON_OUTCOMES),
    reason: z.string().optional(),
  }),
  /** The ledger itself was repaired. */
  z.object({ kind: z.literal('mended'), cause: z.string() }),
]);
export type LedgerEvent = z.infer<typeof ledgerEventSchema>;

export const timedEventSchema = z.object({ time: z.iso.datetime(), event: ledgerEventSchema });
export type TimedEvent = z.infer<typeof timedEventSchema>;

export type RecordedEvent<Kind extends LedgerEvent['kind']> = Extract<LedgerEvent, { kind: Kind }> & {
  readonly time: string;
};

export const filterEventsByKind = <Kind extends LedgerEvent['kind']>(
  all: readonly TimedEvent[],
  kind: Kind,
): RecordedEvent<Kind>[] =>
  all.flatMap(({ time, event }) => (event.kind === kind ? [{ ...event, time } as RecordedEvent<Kind>] : []));
