// Stores whether the machine's owner allows evals, and the last result of each eval.
import fs from 'node:fs';
import { evalsReportSchema, type EvalResult, type EvalsReport } from '../../../shared/documents/evals/eval.ts';
import { tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import type { WorkspaceState } from '../workspace/workspace-state.ts';

/** Only a command on the machine can create this file. A deployment cannot. */
const PERMISSION_FILE = 'evals-allowed';

export const readEvalsReport = (membership: WorkspaceState): EvalsReport => ({
  allowed: fs.existsSync(membership.file(PERMISSION_FILE)),
  results: tryReadRecord(evalsReportSchema.pick({ results: true }), membership.file('evals.json'))?.results ?? [],
});

export const setEvalsAllowed = (membership: WorkspaceState, allowed: boolean): void =>
  updateRecord(membership.file(PERMISSION_FILE), allowed ? {} : undefined);

export const saveEvalResults = (membership: WorkspaceState, results: readonly EvalResult[]): void =>
  updateRecord(membership.file('evals.json'), { results });
