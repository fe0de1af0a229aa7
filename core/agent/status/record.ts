// Stores the status that an agent reports about itself, for sync to send.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { splitBom } from '../../../shared/base/text/lines.ts';
import { number } from '../../../shared/base/text/wording.ts';
import {
  NO_STATUS,
  readReport,
  STATUS_FILE,
  statusSchema,
  withReport,
  type Status,
} from '../../../shared/documents/status/status.ts';
import type { Context } from '../../platform/context.ts';
import { attempt, explain, orNothing } from '../../platform/disk/errors.ts';
import { readText } from '../../platform/disk/folder.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import type { Membership } from '../workspace/membership.ts';
import type { Place } from '../workspace/places.ts';

const recordSchema = statusSchema.extend({
  /** The size and modification time of the status file when it was last imported. */
  stamp: z.string().optional(),
});

const recordOn = (membership: Membership): z.infer<typeof recordSchema> | undefined =>
  orNothing(() => readRecord(recordSchema, membership.file('status.json')));

export function parseReport(text: string): unknown {
  if (text.length > LIMITS.reportCharacters)
    throw new StewardError(
      'limit',
      `The status report is over ${number(LIMITS.reportCharacters)} characters.`,
      'Report less.',
    );
  try {
    return JSON.parse(splitBom(text)[1]);
  } catch {
    // The parser's own message is not used, because it would quote the report.
    throw new StewardError(
      'invalid',
      'The status report cannot be read: it is not JSON, in UTF-8.',
      'Write it as {"workingOn": "…"}.',
    );
  }
}

/** An invalid report throws. The problem is also saved, because nobody may be watching the program that sent it. */
export function takeReport(membership: Membership, read: () => unknown, time: Date, stamp?: string): Promise<Status> {
  return withLock(membership.file('status.lock'), async () => {
    const known = recordOn(membership);
    const keep = (status: Status): void =>
      keepRecord(membership.file('status.json'), { ...status, stamp: stamp ?? known?.stamp });
    try {
      const status = withReport(known ?? NO_STATUS, readReport(await withoutSecrets(read()), time), time);
      keep(status);
      return status;
    } catch (error) {
      keep({ ...(known ?? NO_STATUS), problem: explain(error).message });
      throw error;
    }
  });
}

export const lastStatusOn = (membership: Membership): Status | undefined =>
  statusSchema.optional().parse(recordOn(membership));

/** Imports the status file first, if the agent has changed it. */
export async function statusOn(
  context: Context,
  membership: Membership,
  [place]: readonly Place[],
): Promise<Status | undefined> {
  const stats = place && orNothing(() => fs.lstatSync(path.join(place.folder, STATUS_FILE), { throwIfNoEntry: false }));
  const stamp = `${stats?.size} ${stats?.mtimeMs}`;
  if (place && stats && stamp !== recordOn(membership)?.stamp) {
    const time = new Date(Math.min(stats.mtimeMs, context.now().getTime()));
    await attempt(() =>
      takeReport(membership, () => parseReport(readText(place.folder, STATUS_FILE) ?? ''), time, stamp),
    );
  }
  return lastStatusOn(membership);
}
