// Hands each waiting reason to one session. Sync lists the reasons in the spool. A session first claims a reason, and
// confirms it once the text is sent, so parallel sessions do not both get it, and a crash in between does not lose it.
import fs from 'node:fs';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { MINUTE_MS } from '../../../shared/base/text/time.ts';
import { asArray, asRecord } from '../../../shared/base/unknown-values.ts';
import type { ReasonOutcome } from '../../../shared/documents/ledger/reason-outcome.ts';
import {
  buildReasonMessage,
  type ReasonMessage,
  type ReasonText,
} from '../../../shared/sync/boot-block/reason-message.ts';
import { ignoreNotFound, tryOrUndefined } from '../../platform/disk/errors.ts';
import { makeFolder } from '../../platform/disk/owner.ts';
import type { HookSpool } from './spool.ts';

/** After this time, a claim that was not confirmed counts as a crash. */
const CLAIM_MS = 2 * MINUTE_MS;
/** A runtime that never confirms must not get the same text in every session. */
const MAX_CLAIMS = 3;
/** How long the hook's note on a briefing's caller stays valid. A person may have to approve the call first. */
const CALLER_MS = 10 * MINUTE_MS;

type QueueFile = `reasons/${string}`;

export const getResultFile = (id: string): QueueFile => `reasons/${shortHash(id)}.result.json`;
const getClaimFile = (id: string, attempt: number): QueueFile => `reasons/${shortHash(id)}.claim-${attempt}.json`;
const getCallerFile = (task: unknown, isPrivate: boolean): `sessions/${string}` =>
  `sessions/briefing-${shortHash(String(task).trim(), isPrivate)}.json`;

const isReasonText = (value: unknown): value is ReasonText =>
  typeof asRecord(value).id === 'string' && Array.isArray(asRecord(value).about);

export class ReasonQueue {
  constructor(
    private readonly spool: HookSpool,
    private readonly now: Date,
  ) {}

  #isRecent(file: QueueFile | `sessions/${string}`, maxAgeMs: number): boolean | undefined {
    const stats = fs.statSync(this.spool.getPath(file), { throwIfNoEntry: false });
    return stats && Math.abs(this.now.getTime() - stats.mtimeMs) < maxAgeMs;
  }

  #isDelivered(id: string): boolean {
    return fs.existsSync(this.spool.getPath(getResultFile(id)));
  }

  /** Undefined if the reason is delivered, or another session has it. */
  #findFreeClaim(id: string): QueueFile | undefined {
    if (this.#isDelivered(id)) return undefined;
    for (let attempt = 1; attempt <= MAX_CLAIMS; attempt++) {
      const isHeld = this.#isRecent(getClaimFile(id, attempt), CLAIM_MS);
      if (isHeld !== false) return isHeld ? undefined : getClaimFile(id, attempt);
    }
    return undefined;
  }

  /** Only one process can create the file. On a full disk none can, and the reason waits. */
  #tryClaim(file: QueueFile): boolean {
    const isCreated = tryOrUndefined(() => {
      makeFolder(this.spool.getPath('reasons'));
      fs.writeFileSync(this.spool.getPath(file), '{}', { flag: 'wx' });
      return true;
    });
    return isCreated ?? false;
  }

  /** An eval asks the agent a question right after a deployment, in a session that nobody continues. */
  #isEvalRunning(): boolean {
    return this.now.getTime() < Number(this.spool.read('evaluating.json').until);
  }

  #getOfferedFile(): { path: string; ids: string[] } | undefined {
    const { path, ids } = asRecord(this.spool.read('reasons.json').file);
    return typeof path === 'string' ? { path, ids: asArray(ids).map(String) } : undefined;
  }

  /** The file that the boot block points to is listed only after it was written, so if it is gone, the agent deleted it. */
  listConfirmedByFile(): string[] {
    const file = this.#getOfferedFile();
    return file && !ignoreNotFound(() => fs.readFileSync(file.path, 'utf8'))?.trim() ? file.ids : [];
  }

  /** Call it only for a private session. Call `confirm` when the text has been sent. */
  claim(outcome: 'session' | 'briefing', maxLength?: number): ReasonMessage | undefined {
    const { waiting, hookGivesReasons } = this.spool.read('reasons.json');
    // If the boot block points to a file, the preview shows no other message at the start of a session.
    if (!waiting || (outcome === 'session' && !hookGivesReasons) || this.#isEvalRunning()) return undefined;
    const confirmed = this.listConfirmedByFile();
    const free = asArray(waiting)
      .filter(isReasonText)
      .flatMap((reason) => {
        const file = !confirmed.includes(reason.id) && this.#findFreeClaim(reason.id);
        return file ? { ...reason, file } : [];
      });
    const message = buildReasonMessage(free, maxLength);
    const won = free.filter(({ id, file }) => message?.ids.includes(id) && this.#tryClaim(file));
    return won.length === message?.ids.length ? message : buildReasonMessage(won, maxLength);
  }

  confirm(ids: readonly string[], outcome: ReasonOutcome): void {
    for (const id of ids) tryOrUndefined(() => this.spool.write(getResultFile(id), { outcome, time: this.now }));
    // Until the next sync, the boot block still points to the file.
    const file = ids.length > 0 ? this.#getOfferedFile() : undefined;
    if (file?.ids.every((id) => this.#isDelivered(id))) tryOrUndefined(() => fs.rmSync(file.path));
  }

  /** The MCP server cannot tell which session calls it. The hook sees the same call first, and can. */
  recordBriefingCaller(task: unknown, isPrivate: boolean): void {
    if (this.spool.has('reasons.json')) tryOrUndefined(() => this.spool.write(getCallerFile(task, isPrivate), {}));
  }

  /** False if any session that is not private has asked about this task lately. Undefined if the hook saw no such call. */
  isBriefingCallerPrivate(task: string): boolean | undefined {
    if (this.#isRecent(getCallerFile(task, false), CALLER_MS)) return false;
    return this.#isRecent(getCallerFile(task, true), CALLER_MS) || undefined;
  }
}

/** Keeps the reasons from the sessions that `work` starts. If this process dies, they are free again after `maxMs`. */
export async function withReasonsPaused<T>(
  spool: HookSpool,
  now: Date,
  maxMs: number,
  work: () => Promise<T>,
): Promise<T> {
  tryOrUndefined(() => spool.write('evaluating.json', { until: now.getTime() + maxMs }));
  try {
    return await work();
  } finally {
    fs.rmSync(spool.getPath('evaluating.json'), { force: true });
  }
}
