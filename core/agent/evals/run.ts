// Runs a workspace's evals. They have their own lock, so an eval that hangs does not delay sync.
import { StewardError } from '../../../shared/base/errors.ts';
import { ageOf } from '../../../shared/base/text/time.ts';
import { clipped, isSameTitle, listed, squeeze } from '../../../shared/base/text/wording.ts';
import {
  afterRun,
  everyMs,
  RANKS,
  resultOf,
  versionOf,
  type Eval,
  type Result,
} from '../../../shared/documents/evals/eval.ts';
import { withoutPasswords } from '../../../shared/documents/secrets/command-line.ts';
import type { Progress } from '../../../shared/documents/tasks/task.ts';
import { firstSnapshot, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { isLocked, withLock } from '../../platform/disk/lock.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import { lastStatusOn } from '../status/record.ts';
import { MachineState } from '../workspace/machine-state.ts';
import { joinedAt, type Membership } from '../workspace/membership.ts';
import { claimOf, evalOf } from './deliverable.ts';
import { evalsReportOn, keepResults } from './results.ts';
import { trialOf } from './trial.ts';

const LONGEST_OUTPUT = 300;

const circumstancesOn = (
  membership: Membership,
  { applied, machine }: Snapshot,
): Pick<Result, 'deployment' | 'model' | 'runtime'> => ({
  deployment: applied,
  model: lastStatusOn(membership)?.parts.model?.value,
  runtime: machine?.version?.value,
});

const claimsOn = (it: Eval, { progress = [], rules: { evals = [] } }: Snapshot): Progress[] =>
  progress.filter(
    ({ verification, baseline }) => verification && evalOf(verification.deliverable, baseline, evals) === it,
  );

async function runEach(
  context: Context,
  membership: Membership,
  snapshot: Snapshot,
  evals: readonly Eval[],
): Promise<Result[]> {
  const ran: Result[] = [];
  for (const it of evals.toSorted((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank))) {
    context.progress(`Running the eval “${it.name}”…`);
    const [time, started] = [context.now().toISOString(), performance.now()];
    const outcome = await trialOf(context, membership.workspace, it);
    const ms = Math.round(performance.now() - started);
    // Mask before shortening, because half a secret is not recognised.
    const [cause, output] = outcome.cause
      ? await withoutSecrets([outcome.cause, outcome.output.trim().slice(0, 20_000)])
      : [];
    const { results } = evalsReportOn(membership);
    const [last, passed] = [resultOf(it, results), cause === undefined];
    const result = afterRun(
      last,
      {
        name: it.name,
        version: versionOf(it),
        time,
        ms,
        passed,
        claims: claimsOn(it, snapshot).map(claimOf),
        cause: cause && clipped(cause, 1_000),
        output: output && clipped(withoutPasswords(squeeze(output)), LONGEST_OUTPUT),
        ...circumstancesOn(membership, snapshot),
      },
      snapshot.owed,
    );
    keepResults(
      membership,
      (snapshot.rules.evals ?? []).flatMap((each) => (each === it ? result : (resultOf(each, results) ?? []))),
    );
    if (last?.passed !== passed)
      await membership.ledger.append(context.now(), { kind: 'eval', name: it.name, passed, cause: result.cause });
    ran.push(result);
  }
  return ran;
}

/** Evals are read from the snapshot, so only those of a signed deployment ever run. */
export async function snapshotOn(membership: Membership, agent: string): Promise<Snapshot> {
  return (await MachineState.load(membership, agent)).snapshot ?? firstSnapshot();
}

export async function runEvals(context: Context, workspace: string, name: string | undefined): Promise<Result[]> {
  const { membership, joined } = joinedAt(context, workspace);
  const snapshot = await snapshotOn(membership, joined.agent);
  const { evals = [] } = snapshot.rules;
  const chosen = evals.filter((each) => name === undefined || isSameTitle(each.name, name));
  if (name !== undefined && chosen.length === 0)
    throw new StewardError(
      'missing',
      `${joined.agent} has no eval called "${name}".`,
      evals.length > 0
        ? `It has ${listed(evals.map((each) => `"${each.name}"`))}.`
        : 'Add one to the fleet, deploy, and sync.',
    );
  if (chosen.length > 0 && !evalsReportOn(membership).allowed)
    throw new StewardError(
      'refused',
      'Evals run commands that the steward chooses, and this machine’s owner has not allowed that.',
      'Run `steward agent allow-evals` here, once.',
    );
  return withLock(membership.file('evals.lock'), () => runEach(context, membership, snapshot, chosen));
}

/**
 * An eval is due if it is new, if its interval has passed, or if a claimed task waits for it. It is also due if the
 * deployment, the model, the runtime's version or the requested edits have changed since its last run.
 */
export async function runDueEvals(context: Context, workspace: string): Promise<Result[]> {
  const { membership, joined } = joinedAt(context, workspace);
  const lock = membership.file('evals.lock');
  if (!evalsReportOn(membership).allowed || (await isLocked(lock))) return [];
  return withLock(lock, async () => {
    const snapshot = await snapshotOn(membership, joined.agent);
    const { evals = [], retired } = snapshot.rules;
    const [{ results }, { deployment, model, runtime }] = [
      evalsReportOn(membership),
      circumstancesOn(membership, snapshot),
    ];
    const due = evals.filter((it) => {
      const last = resultOf(it, results);
      const isCurrent =
        last?.deployment === deployment &&
        (last.owed?.files ?? []).join() === snapshot.owed.join() &&
        last.model === model &&
        last.runtime === runtime &&
        Math.abs(ageOf(last.time, context.now())) < everyMs(it);
      const isAwaited = claimsOn(it, snapshot).some(({ verification }) => verification?.outcome === 'pending');
      return !retired && (!isCurrent || isAwaited);
    });
    return runEach(context, membership, snapshot, due);
  });
}
