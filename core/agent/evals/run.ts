// Runs a workspace's evals. They have their own lock, so an eval that hangs does not delay sync.
import { StewardError } from '../../../shared/base/errors.ts';
import { collapseSpaces, formatList, isSameTitle, truncate } from '../../../shared/base/text/format.ts';
import { getAgeMs } from '../../../shared/base/text/time.ts';
import {
  EVAL_RANKS,
  findEvalResult,
  getEvalIntervalMs,
  getEvalTimeoutMs,
  getEvalVersion,
  mergeEvalRun,
  type Eval,
  type EvalResult,
} from '../../../shared/documents/evals/eval.ts';
import { maskPasswords } from '../../../shared/documents/secrets/command-line.ts';
import type { TaskProgress } from '../../../shared/documents/tasks/task.ts';
import { createFirstSnapshot, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { isLocked, withLock } from '../../platform/disk/lock.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import { withReasonsPaused } from '../hook/reason-queue.ts';
import { readLastStatus } from '../status/record.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { openJoinedWorkspace, type WorkspaceState } from '../workspace/workspace-state.ts';
import { attemptEval } from './attempt.ts';
import { findDeliverableEval, getClaimId } from './deliverable.ts';
import { readEvalsReport, saveEvalResults } from './results.ts';

const MAX_OUTPUT_LENGTH = 300;

const getRunConditions = (
  workspaceState: WorkspaceState,
  { applied, machine }: Snapshot,
): Pick<EvalResult, 'deployment' | 'model' | 'runtime'> => ({
  deployment: applied,
  model: readLastStatus(workspaceState)?.parts.model?.value,
  runtime: machine?.version?.value,
});

const findClaims = (definition: Eval, { progress = [], rules: { evals = [] } }: Snapshot): TaskProgress[] =>
  progress.filter(
    ({ verification, baseline }) =>
      verification && findDeliverableEval(verification.deliverable, baseline, evals) === definition,
  );

async function runAndRecord(
  context: Context,
  workspaceState: WorkspaceState,
  snapshot: Snapshot,
  evals: readonly Eval[],
): Promise<EvalResult[]> {
  const newResults: EvalResult[] = [];
  for (const definition of evals.toSorted((a, b) => EVAL_RANKS.indexOf(a.rank) - EVAL_RANKS.indexOf(b.rank))) {
    context.progress(`Running the eval “${definition.name}”…`);
    const [time, startMs] = [context.now().toISOString(), performance.now()];
    const outcome = await withReasonsPaused(workspaceState.spool, context.now(), 2 * getEvalTimeoutMs(definition), () =>
      attemptEval(context, workspaceState.workspace, definition),
    );
    const ms = Math.round(performance.now() - startMs);
    // Mask before shortening, because half a secret is not recognised.
    const [cause, output] = outcome.cause
      ? await maskSecrets([outcome.cause, outcome.output.trim().slice(0, 20_000)])
      : [];
    const { results } = readEvalsReport(workspaceState);
    const [last, passed] = [findEvalResult(definition, results), cause === undefined];
    const result = mergeEvalRun(
      last,
      {
        name: definition.name,
        version: getEvalVersion(definition),
        time,
        ms,
        passed,
        claims: findClaims(definition, snapshot).map(getClaimId),
        cause: cause && truncate(cause, 1_000),
        output: output && truncate(maskPasswords(collapseSpaces(output)), MAX_OUTPUT_LENGTH),
        ...getRunConditions(workspaceState, snapshot),
      },
      snapshot.owed,
    );
    const getResult = (each: Eval): EvalResult | [] =>
      each === definition ? result : (findEvalResult(each, results) ?? []);
    saveEvalResults(workspaceState, (snapshot.rules.evals ?? []).flatMap(getResult));
    if (last?.passed !== passed)
      await workspaceState.ledger.append(context.now(), {
        kind: 'eval',
        name: definition.name,
        passed,
        cause: result.cause,
      });
    newResults.push(result);
  }
  return newResults;
}

/** Evals are read from the snapshot, so only those of a signed deployment ever run. */
export async function loadMachineSnapshot(workspaceState: WorkspaceState, agent: string): Promise<Snapshot> {
  return (await MachineState.load(workspaceState, agent)).snapshot ?? createFirstSnapshot();
}

export async function runEvals(context: Context, workspace: string, name: string | undefined): Promise<EvalResult[]> {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
  const snapshot = await loadMachineSnapshot(workspaceState, enrollment.agent);
  const { evals = [] } = snapshot.rules;
  const selection = evals.filter((each) => name === undefined || isSameTitle(each.name, name));
  if (name !== undefined && selection.length === 0)
    throw new StewardError(
      'missing',
      `${enrollment.agent} has no eval called "${name}".`,
      evals.length > 0
        ? `It has ${formatList(evals.map((each) => `"${each.name}"`))}.`
        : 'Add one to the fleet, deploy, and sync.',
    );
  if (selection.length > 0 && !readEvalsReport(workspaceState).allowed)
    throw new StewardError(
      'refused',
      'Evals run commands that the steward chooses, and this machine’s owner has not allowed that.',
      'Run `steward agent allow-evals` here, once.',
    );
  return withLock(workspaceState.file('evals.lock'), () => runAndRecord(context, workspaceState, snapshot, selection));
}

/**
 * An eval is due if it is new, if its interval has passed, or if a claimed task waits for it. It is also due if the
 * deployment, the model, the runtime's version or the requested edits have changed since its last run.
 */
export async function runDueEvals(context: Context, workspace: string): Promise<EvalResult[]> {
  const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
  const lock = workspaceState.file('evals.lock');
  if (!readEvalsReport(workspaceState).allowed || (await isLocked(lock))) return [];
  return withLock(lock, async () => {
    const snapshot = await loadMachineSnapshot(workspaceState, enrollment.agent);
    const { evals = [], retired } = snapshot.rules;
    const { results } = readEvalsReport(workspaceState);
    const { deployment, model, runtime } = getRunConditions(workspaceState, snapshot);
    const due = evals.filter((definition) => {
      const last = findEvalResult(definition, results);
      const isCurrent =
        last?.deployment === deployment &&
        (last.owed?.files ?? []).join() === snapshot.owed.join() &&
        last.model === model &&
        last.runtime === runtime &&
        Math.abs(getAgeMs(last.time, context.now())) < getEvalIntervalMs(definition);
      const isAwaited = findClaims(definition, snapshot).some(
        ({ verification }) => verification?.outcome === 'pending',
      );
      return !retired && (!isCurrent || isAwaited);
    });
    return runAndRecord(context, workspaceState, snapshot, due);
  });
}
