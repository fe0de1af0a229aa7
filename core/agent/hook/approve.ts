import fs from 'node:fs';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { tryReadRecord } from '../../platform/disk/json.ts';
import { getApprovalGrantFile, getApprovalRequestFile } from './approvals.ts';
import type { HookSpool } from './spool.ts';

const waitingActionSchema = z.object({
  id: z.string(),
  time: z.string(),
  action: z.string(),
  cwd: z.string(),
  rules: z.array(z.string()),
});
type WaitingAction = z.infer<typeof waitingActionSchema>;

/** Without an id, it only lists the actions that are waiting for approval. */
export function approveAction(
  spool: HookSpool,
  id: string | undefined,
): { approved: WaitingAction | null; waiting: WaitingAction[] } {
  const waiting = spool
    .listQueue('approvals')
    .flatMap((file) => tryReadRecord(waitingActionSchema, file) ?? [])
    .toSorted((a, b) => b.time.localeCompare(a.time));
  const approved = waiting.find((each) => each.id === id);
  if (id !== undefined && !approved)
    throw new StewardError(
      'missing',
      `No action with the id "${id}" is waiting for approval.`,
      'Run `steward agent approve` to list the waiting actions.',
    );
  if (approved) {
    spool.write(getApprovalGrantFile(approved.id), {});
    fs.rmSync(spool.getPath(getApprovalRequestFile(approved.id)), { force: true });
  }
  return { approved: approved ?? null, waiting: waiting.filter((each) => each !== approved) };
}
