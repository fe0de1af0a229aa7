// Stores whether the machine's owner allows evals, and the last result of each eval.
import fs from 'node:fs';
import { evalsReportSchema, type EvalResult, type EvalsReport } from '../../../shared/documents/evals/eval.ts';
import { tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import type { WorkspaceState } from '../workspace/workspace-state.ts';

/** Only a command on the machine can create this file. A deployment cannot. */
const PERMISSION_FILE = 'evals-allowed';

export const readEvalsReport = (workspaceState: WorkspaceState): EvalsReport => ({
  allowed: fs.existsSync(workspaceState.file(PERMISSION_FILE)),
  results: tryReadRecord(evalsReportSchema.pick({ results: true }), workspaceState.file('evals.json'))?.results ?? [],
});

export const setEvalsAllowed = (workspaceState: WorkspaceState, allowed: boolean): void =>
  updateRecord(workspaceState.file(PERMISSION_FILE), allowed ? {} : undefined);

export const saveEvalResults = (workspaceState: WorkspaceState, results: readonly EvalResult[]): void =>
  updateRecord(workspaceState.file('evals.json'), { results });
