// The reasons for the steward's rejections, on their way to the agent. A deployment carries each reason once. The machine
// keeps it in its snapshot, so the steward's preview and the machine work from the same list.
import { z } from 'zod';
import { shortHash } from '../../base/text/hash.ts';
import { DAY_MS, formatLocalDay, getAgeMs } from '../../base/text/time.ts';
import { REASON_OUTCOME_LABELS, REASON_OUTCOMES } from '../../documents/ledger/reason-outcome.ts';
import { buildReasonFile, type ReasonMessage } from '../boot-block/reason-message.ts';
import type { MachineReport } from './report.ts';

/** A day counts only if the agent wrote to its files, so an agent that is not running misses nothing. */
const MAX_ACTIVE_DAYS = 3;
const MAX_WAIT_MS = 30 * DAY_MS;
/** Finished reasons are kept so that an undo can be passed on to the agent. */
const MAX_FINISHED = 30;

const sentReasonSchema = z.object({
  /** The name of the decision. */
  id: z.string(),
  about: z.array(z.string()),
  reason: z.string(),
});
export type SentReason = z.infer<typeof sentReasonSchema>;

export const reasonUpdateSchema = z.object({
  added: z.array(sentReasonSchema),
  /** The names of the decisions that were undone. */
  withdrawn: z.array(z.string()),
});
export type ReasonUpdate = z.infer<typeof reasonUpdateSchema>;

export const reasonResultSchema = z.object({ outcome: z.enum(REASON_OUTCOMES), time: z.iso.datetime() });
export type ReasonResult = z.infer<typeof reasonResultSchema>;

export const storedReasonSchema = sentReasonSchema.extend({
  /** Absent if this tells the agent that a rejection was undone. */
  reason: z.string().optional(),
  /** By the machine's clock. */
  receivedAt: z.iso.datetime().optional(),
  /** The days on which the agent wrote to its files while the boot block pointed to this reason. */
  activeDays: z.array(z.string()).optional(),
  result: reasonResultSchema.optional(),
  isWithdrawn: z.boolean().optional(),
});
export type StoredReason = z.infer<typeof storedReasonSchema>;

/** The parts of a snapshot that decide what happens to its reasons. */
export interface ReasonState {
  readonly reasons?: StoredReason[] | undefined;
  readonly rules: { readonly retired?: boolean | undefined; readonly noRoomForReasons?: boolean | undefined };
  readonly machine?: MachineReport | undefined;
}

const isWaiting = ({ result, isWithdrawn }: StoredReason): boolean => !result && !isWithdrawn;

/** Oldest first. */
export const listWaitingReasons = ({ reasons = [], rules }: ReasonState): StoredReason[] =>
  rules.retired ? [] : reasons.filter(isWaiting);

/** Whether the runtime lets Steward's hook or plugin put text into a session. If not, the boot block points to a file. */
export const hookGivesReasons = ({ machine }: ReasonState): boolean => machine?.hook?.addsContext === true;

export const REASON_FILE_PREFIX = 'message-';

/** The file that the boot block points to. Its name changes with its reasons, so deleting it confirms only those. */
export function planReasonFile(state: ReasonState): (ReasonMessage & { readonly name: string }) | undefined {
  if (!state.machine || hookGivesReasons(state) || state.rules.noRoomForReasons) return undefined;
  const message = buildReasonFile(listWaitingReasons(state));
  return message && { ...message, name: REASON_FILE_PREFIX + shortHash(message.ids).slice(0, 6) };
}

const mayHaveBeenRead = ({ result, activeDays = [] }: StoredReason): boolean =>
  activeDays.length > 0 || (result !== undefined && result.outcome !== 'expired');

/** Tells the agent about each undone rejection whose reason it may have read, and forgets the oldest finished reasons. */
function settleReasons(reasons: readonly StoredReason[]): StoredReason[] | undefined {
  const withdrawals = reasons
    .filter((each) => each.isWithdrawn && mayHaveBeenRead(each))
    .map(({ id, about }): StoredReason => ({ id: `${id}-undone`, about }))
    .filter(({ id }) => !reasons.some((each) => each.id === id));
  const forgotten = new Set(reasons.filter((each) => !isWaiting(each)).slice(0, -MAX_FINISHED));
  const kept = [...reasons.filter((each) => !forgotten.has(each)), ...withdrawals];
  return kept.length > 0 ? kept : undefined;
}

/** Two of the steward's computers can deploy the same decision, so a reason that is already known is not added again. */
export function applyReasonUpdate(
  reasons: StoredReason[] | undefined,
  update: ReasonUpdate | undefined,
): StoredReason[] | undefined {
  if (!update) return reasons;
  const added = update.added.filter(({ id }) => !reasons?.some((each) => each.id === id));
  return settleReasons(
    [...(reasons ?? []), ...added].map((each) =>
      update.withdrawn.includes(each.id) ? { ...each, isWithdrawn: true } : each,
    ),
  );
}

export interface ReasonProgress {
  readonly now: Date;
  /** Whether the agent has written to its files since the last snapshot. */
  readonly isAgentActive: boolean;
  readonly getResult: (id: string) => ReasonResult | undefined;
}

/** Records what has happened to the reasons since the last snapshot. `finished` are those with a new result. */
export function advanceReasons(
  state: ReasonState,
  { now, isAgentActive, getResult }: ReasonProgress,
): { reasons: StoredReason[] | undefined; finished: StoredReason[] } {
  const [today, time] = [formatLocalDay(now), now.toISOString()];
  const inFile = planReasonFile(state)?.ids ?? [];
  function advance(reason: StoredReason): StoredReason {
    if (reason.result) return reason;
    const result = getResult(reason.id);
    if (result || reason.isWithdrawn) return { ...reason, result };
    const { receivedAt = time, activeDays = [] } = reason;
    const isNewDay = inFile.includes(reason.id) && !activeDays.includes(today);
    if (getAgeMs(receivedAt, now) > MAX_WAIT_MS || (isNewDay && activeDays.length >= MAX_ACTIVE_DAYS))
      return { ...reason, result: { outcome: 'expired', time } };
    return isNewDay && isAgentActive ? { ...reason, activeDays: [...activeDays, today] } : reason;
  }
  const all = (state.reasons ?? []).map(advance);
  return {
    reasons: settleReasons(all),
    finished: all.filter(({ result }, at) => result && !state.reasons?.[at]?.result),
  };
}

export const markReceived = (reasons: StoredReason[] | undefined, now: Date): StoredReason[] | undefined =>
  reasons?.map((each) => ({ ...each, receivedAt: each.receivedAt ?? now.toISOString() }));

/** One sentence for the steward. Undefined if the machine has not received that decision's reason, or has forgotten it. */
export function describeReasonDelivery(state: ReasonState | undefined, decision: string): string | undefined {
  const reason = state?.reasons?.find(({ id }) => id === decision);
  if (!state || !reason) return undefined;
  if (reason.result) return `${REASON_OUTCOME_LABELS[reason.result.outcome]} (${reason.result.time.slice(0, 10)}).`;
  if (reason.isWithdrawn) return 'The reason was withdrawn.';
  if (hookGivesReasons(state)) return 'The reason waits for a private session.';
  return planReasonFile(state)?.ids.includes(decision)
    ? 'The boot block asks the agent to read the reason.'
    : 'The reason waits for room in the boot block, or for a briefing.';
}
