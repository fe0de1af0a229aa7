import fs from 'node:fs';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { readRecord } from '../../platform/disk/json.ts';
import { askedName, grantedName } from './approvals.ts';
import type { Desk } from './desk.ts';

const askedSchema = z.object({
  id: z.string(),
  time: z.string(),
  action: z.string(),
  cwd: z.string(),
  rules: z.array(z.string()),
});
type WaitingAction = z.infer<typeof askedSchema>;

/** With no id it only lists the actions that wait. */
export function approveAction(
  desk: Desk,
  id: string | undefined,
): { approved: WaitingAction | null; waiting: WaitingAction[] } {
  const waiting = desk
    .filesIn('approvals')
    .flatMap((file) => orNothing(() => readRecord(askedSchema, file)) ?? [])
    .toSorted((a, b) => b.time.localeCompare(a.time));
  const approved = waiting.find((each) => each.id === id);
  if (id !== undefined && !approved)
    throw new StewardError('missing', `No action waits under "${id}".`, '`steward agent approve` lists those that do.');
  if (approved) {
    desk.note(grantedName(approved.id), {});
    fs.rmSync(desk.file(askedName(approved.id)), { force: true });
  }
  return { approved: approved ?? null, waiting: waiting.filter((each) => each !== approved) };
}
