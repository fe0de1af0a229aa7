import { randomBytes } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import type { Computer } from '../../../shared/sync/steward/decision.ts';
import type { LocalSystem } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { formatSchema, readRecord, writeRecord } from '../../platform/disk/json.ts';

const computerRecordSchema = z.object({ format: formatSchema, id: z.string().regex(/^\w+$/) });

/** The id is random and stored, because a host name can change and two computers can have the same name. */
export function getThisComputer({ stateFolder }: LocalSystem): Computer {
  const file = path.join(stateFolder, 'computer.json');
  let id = tryOrUndefined(() => readRecord(computerRecordSchema, file))?.id;
  if (id === undefined) writeRecord(file, { id: (id = randomBytes(6).toString('hex')) });
  return { id, name: os.hostname() };
}
