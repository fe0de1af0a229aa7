// What a machine keeps of its evals: whether its owner allows them, and each one's last run.
import fs from 'node:fs';
import { evalsReportSchema, type EvalsReport, type Result } from '../../../shared/documents/evals/eval.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import type { Membership } from '../workspace/membership.ts';

/** No deployment can write this: only a command on the machine does. */
const PERMIT = 'evals-allowed';

export const evalsReportOn = (membership: Membership): EvalsReport => ({
  allowed: fs.existsSync(membership.file(PERMIT)),
  results:
    orNothing(() => readRecord(evalsReportSchema.pick({ results: true }), membership.file('evals.json')))?.results ??
    [],
});

export const setAllowed = (membership: Membership, allowed: boolean): void =>
  keepRecord(membership.file(PERMIT), allowed ? {} : undefined);

export const keepResults = (membership: Membership, results: readonly Result[]): void =>
  keepRecord(membership.file('evals.json'), { results });
