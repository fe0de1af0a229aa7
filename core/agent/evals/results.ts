// Stores whether the machine's owner allows evals, and the last result of each eval.
import fs from 'node:fs';
import { evalsReportSchema, type EvalsReport, type Result } from '../../../shared/documents/evals/eval.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import type { Membership } from '../workspace/membership.ts';

/** Only a command on the machine can create this file. A deployment cannot. */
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
