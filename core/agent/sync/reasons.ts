// The stages of a sync round that offer the steward's reasons to the agent, and record which ones have reached it.
import fs from 'node:fs';
import path from 'node:path';
import { diffFiles } from '../../../shared/base/paths/files.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { asRecord } from '../../../shared/base/unknown-values.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { getRequestFilePath } from '../../../shared/sync/protocol/guard.ts';
import {
  advanceReasons,
  hookGivesReasons,
  listWaitingReasons,
  planReasonFile,
  REASON_FILE_PREFIX,
  reasonResultSchema,
  type ReasonResult,
} from '../../../shared/sync/protocol/reasons.ts';
import { getDiskState, type DiskState, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { writeAtomically } from '../../platform/disk/atomic.ts';
import { listNames } from '../../platform/disk/errors.ts';
import { tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import { getResultFile, ReasonQueue } from '../hook/reason-queue.ts';
import type { PassReading, RoundSetup } from '../workspace/round.ts';

/** Adds the deliveries since the last snapshot. It runs before the deployments, which may withdraw a reason. */
export function collectReasonResults(
  { workspaceState, context }: RoundSetup,
  reading: PassReading,
  disk: DiskState,
): { reading: PassReading; events: LedgerEvent[] } {
  const [{ before }, now] = [reading, context.now()];
  if (!before.reasons) return { reading, events: [] };
  const confirmed = new ReasonQueue(workspaceState.spool, now).listConfirmedByFile();
  const getResult = (id: string): ReasonResult | undefined =>
    tryReadRecord(reasonResultSchema, workspaceState.spool.getPath(getResultFile(id))) ??
    (confirmed.includes(id) ? { outcome: 'file', time: now.toISOString() } : undefined);
  const isAgentActive = Object.keys(diffFiles(getDiskState(before).files, disk.files)).length > 0;
  const { reasons, finished } = advanceReasons(before, { now, isAgentActive, getResult });
  const events = finished.flatMap(({ id, reason, result }): LedgerEvent[] =>
    result ? [{ kind: 'reason', decision: id, outcome: result.outcome, reason }] : [],
  );
  return { reading: { ...reading, before: { ...before, reasons } }, events };
}

/** Lists the waiting reasons for the hook, and writes the file that the boot block points to. */
export function offerReasons({ workspaceState, context }: RoundSetup, snapshot: Snapshot): void {
  const { spool, requestsFolder } = workspaceState;
  const [waiting, file] = [listWaitingReasons(snapshot), planReasonFile(snapshot)];
  const filePath = file && getRequestFilePath(requestsFolder, file.name);
  // Writing the same file again would hide that the agent has just deleted it.
  if (filePath && filePath !== asRecord(spool.read('reasons.json').file).path)
    writeAtomically(filePath, `${file.text}\n`);
  const offer = {
    waiting: waiting.map(({ id, about, reason }) => ({ id, about, reason })),
    hookGivesReasons: hookGivesReasons(snapshot),
    file: file && { path: filePath, ids: file.ids },
  };
  updateRecord(spool.getPath('reasons.json'), waiting.length > 0 ? offer : undefined, 0o600);

  for (const name of listNames(requestsFolder).filter((each) => each.startsWith(REASON_FILE_PREFIX)))
    if (name !== path.basename(filePath ?? '')) fs.rmSync(path.join(requestsFolder, name), { force: true });
  // A session may still be reading the list from before this round, so its claims and results stay for a while.
  for (const each of waiting.length > 0 ? [] : spool.listQueue('reasons')) {
    const age = context.now().getTime() - (fs.statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (age > DAY_MS) fs.rmSync(each, { force: true });
  }
}
