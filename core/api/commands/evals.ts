import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatList, pluralize } from '../../../shared/base/text/format.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { evalConfigSchema } from '../../../shared/documents/evals/eval.ts';
import { REVERT_CHOICES, type RevertConflict } from '../../../shared/review/history/revert.ts';
import { buildFileDifference } from '../../../shared/sync/steward/difference.ts';
import { setEvalsAllowed } from '../../agent/evals/results.ts';
import { loadMachineSnapshot, runDueEvals, runEvals } from '../../agent/evals/run.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import { loadAgent } from '../../fleet/agents/agent.ts';
import { checkSeenVersion } from '../../fleet/files/version-check.ts';
import { planRollBack } from '../../fleet/history/roll-back.ts';
import { readLocalRecord } from '../../fleet/repository/records.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { removeEval, setEval } from '../../fleet/tasks/evals.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const workspace = z.string();
const deploymentNumber = z.number('Give the deployment as a number').int().positive('Deployments are numbered from 1');
const keep = z.enum(REVERT_CHOICES, `Keep ${formatList(REVERT_CHOICES, 'or')}`);

function checkConflictsResolved(conflicts: readonly RevertConflict[]): void {
  const unresolved = conflicts.filter((each) => each.keep === undefined);
  if (unresolved.length > 0)
    throw new StewardError(
      'refused',
      `${pluralize(unresolved.length, 'line to roll back has', 'lines to roll back have')} been edited again since then, in ${formatList([...new Set(unresolved.map(({ path }) => path))])}.`,
      'Nothing was changed. `--dry-run` shows both versions. Choose with `--keep earlier`, `current` or `both`, or for one line with `--keep ID=earlier`.',
    );
}

export const evalCommands = {
  'evals.list': fleetQuery({}, (fleet) => ({ evals: fleet.config.evals })),

  'evals.set': fleetEdit({ eval: evalConfigSchema, replaces: z.string().optional() }, async (fleet, input) => {
    await setEval(fleet, input.eval, input.replaces);
    return { eval: input.eval };
  }),

  'evals.remove': fleetEdit({ name: z.string() }, async (fleet, { name }) => {
    await removeEval(fleet, name);
    return { name };
  }),

  /** `choices` resolves conflicts by id, and `keep` resolves all the others. `seen` is the `version` from a dry run. */
  'evals.rollBack': fleetEdit(
    {
      agent: z.string(),
      to: deploymentNumber,
      from: deploymentNumber.optional(),
      dryRun: z.boolean().optional(),
      keep: keep.optional(),
      choices: z.record(z.string(), keep).optional(),
      seen: z.string().optional(),
    },
    async (fleet, { agent, to, from = Infinity, ...input }) => {
      const { edits, conflicts, sharedLeft } = await planRollBack(fleet, await loadAgent(fleet, agent), {
        to,
        from,
        getChoice: (id) => input.choices?.[id] ?? input.keep,
      });
      const steps = Object.entries(edits).map(([file, text]) => [file, fleet.files[file], text ?? undefined] as const);
      const version = shortHash(steps, conflicts);
      if (!input.dryRun) {
        checkSeenVersion(input.seen, version, `What rolling ${agent} back would do`);
        checkConflictsResolved(conflicts);
        await fleet.commitUndoable(edits, `Roll ${agent} back to deployment ${to}`);
      }
      return { files: steps.map((step) => buildFileDifference(...step, false)), conflicts, sharedLeft, version };
    },
  ),

  /** This command and `evals.run` run on the agent's machine. */
  'evals.allow': command(z.object({ workspace, allowed: z.boolean() }), async (context, { allowed, ...input }) => {
    const { workspaceState, enrollment } = openJoinedWorkspace(context, input.workspace);
    setEvalsAllowed(workspaceState, allowed);
    const { rules } = await loadMachineSnapshot(workspaceState, enrollment.agent);
    return { agent: enrollment.agent, allowed, evals: rules.evals ?? [] };
  }),

  'evals.run': command(z.object({ workspace, name: z.string().optional() }), async (context, input) => ({
    results: await runEvals(context, input.workspace, input.name),
  })),

  /** Runs the due evals of all linked folders in parallel. Errors are ignored, because a pull reports a missing folder. */
  'evals.runLinked': fleetQuery({}, async (fleet) => {
    const folders = Object.values(readLocalRecord(fleet).links);
    const settled = await Promise.allSettled(folders.map((folder) => runDueEvals(fleet.context, folder)));
    const ran = settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : [])).length;
    if (ran > 0) await pull(fleet.context, fleet.root);
    return { ran };
  }),
};
