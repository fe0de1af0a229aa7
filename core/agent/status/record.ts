// Stores the status that an agent reports about itself, for sync to send.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { splitBom } from '../../../shared/base/text/lines.ts';
import {
  EMPTY_STATUS,
  parseStatusReport,
  reportedStatusSchema,
  STATUS_FILE,
  withStatusReport,
  type ReportedStatus,
} from '../../../shared/documents/status/status.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem, explainError, tryOrUndefined } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import type { SyncedFolder } from '../workspace/synced-folders.ts';
import type { WorkspaceState } from '../workspace/workspace-state.ts';

const recordSchema = reportedStatusSchema.extend({
  /** The size and modification time of the status file when it was last imported. */
  stamp: z.string().optional(),
});

const readStatusRecord = (workspaceState: WorkspaceState): z.infer<typeof recordSchema> | undefined =>
  tryReadRecord(recordSchema, workspaceState.file('status.json'));

export function parseStatusJson(text: string): unknown {
  if (text.length > LIMITS.reportCharacters)
    throw new StewardError(
      'limit',
      `The status report is over ${formatNumber(LIMITS.reportCharacters)} characters.`,
      'Shorten the report.',
    );
  try {
    return JSON.parse(splitBom(text)[1]);
  } catch {
    // The parser's own message is not used, because it would quote the report.
    throw new StewardError(
      'invalid',
      'The status report cannot be read: it is not JSON, or not encoded as UTF-8.',
      'Write it as {"workingOn": "…"}.',
    );
  }
}

/** An invalid report throws. The problem is also saved, because nobody may be watching the program that sent it. */
export function saveStatusReport(
  workspaceState: WorkspaceState,
  read: () => unknown,
  time: Date,
  stamp?: string,
): Promise<ReportedStatus> {
  return withLock(workspaceState.file('status.lock'), async () => {
    const last = readStatusRecord(workspaceState);
    const save = (status: ReportedStatus): void =>
      updateRecord(workspaceState.file('status.json'), { ...status, stamp: stamp ?? last?.stamp });
    try {
      const status = withStatusReport(last ?? EMPTY_STATUS, parseStatusReport(await maskSecrets(read()), time), time);
      save(status);
      return status;
    } catch (error) {
      save({ ...(last ?? EMPTY_STATUS), problem: explainError(error).message });
      throw error;
    }
  });
}

export const readLastStatus = (workspaceState: WorkspaceState): ReportedStatus | undefined =>
  reportedStatusSchema.optional().parse(readStatusRecord(workspaceState));

/** Imports the status file first, if the agent has changed it. */
export async function collectStatus(
  context: Context,
  workspaceState: WorkspaceState,
  [syncedFolder]: readonly SyncedFolder[],
): Promise<ReportedStatus | undefined> {
  const folder = syncedFolder?.folder;
  const stats = folder && tryOrUndefined(() => fs.lstatSync(path.join(folder, STATUS_FILE), { throwIfNoEntry: false }));
  const stamp = stats && `${stats.size} ${stats.mtimeMs}`;
  if (stats && stamp !== readStatusRecord(workspaceState)?.stamp) {
    const time = new Date(Math.min(stats.mtimeMs, context.now().getTime()));
    const read = (): unknown => parseStatusJson(readText(folder, STATUS_FILE) ?? '');
    await catchProblem(() => saveStatusReport(workspaceState, read, time, stamp));
  }
  return readLastStatus(workspaceState);
}
