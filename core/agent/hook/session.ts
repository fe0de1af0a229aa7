// What the hook remembers about a session between tool calls.
import { shortHash } from '../../../shared/base/text/hash.ts';
import { MINUTE_MS } from '../../../shared/base/text/time.ts';
import type { UnknownRecord } from '../../../shared/base/unknown-values.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { HookSpool } from './spool.ts';

/** This many identical calls in a row count as a loop. */
export const MIN_LOOP_CALLS = 4;
/** A call that repeats after a longer pause is routine work, such as a heartbeat. */
const MAX_LOOP_PAUSE_MS = 10 * MINUTE_MS;

export class HookSession {
  readonly #name: `sessions/${string}`;
  readonly #last: UnknownRecord;

  /** A subagent shares its parent's session id, so its own id is part of the key. */
  constructor(
    private readonly spool: HookSpool,
    { session_id: session, agent_id: subagent }: UnknownRecord,
  ) {
    this.#name = `sessions/${shortHash(session, subagent)}.json`;
    this.#last = spool.read(this.#name);
  }

  /** The task that the session last passed to one of Steward's tools. */
  get task(): string | undefined {
    return typeof this.#last.task === 'string' ? this.#last.task : undefined;
  }

  /** How many times in a row this call has been recorded. */
  getRepeatCount(call: string, now: Date): number {
    const { call: last, times, time } = this.#last;
    return last === shortHash(call) && now.getTime() - Number(time) < MAX_LOOP_PAUSE_MS ? Number(times) : 0;
  }

  recordCall(call: string, now: Date, task: unknown = this.task): number {
    const times = this.getRepeatCount(call, now) + 1;
    tryOrUndefined(() => this.spool.write(this.#name, { call: shortHash(call), times, time: now.getTime(), task }));
    return times;
  }
}
