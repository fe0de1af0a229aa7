import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { count, isSameTitle, listed } from '../../../shared/base/text/wording.ts';
import { writtenEvalSchema } from '../../../shared/documents/evals/eval.ts';
import { KEEPS, type Conflict } from '../../../shared/review/history/take-back.ts';
import { withItem } from '../../../shared/sync/fleet/config-edit.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { differenceOf } from '../../../shared/sync/steward/difference.ts';
import { setAllowed } from '../../agent/evals/results.ts';
import { runDueEvals, runEvals, snapshotOn } from '../../agent/evals/run.ts';
import { checkOf } from '../../agent/evals/schema.ts';
import { joinedAt } from '../../agent/sync/join.ts';
import { loadAgent } from '../../fleet/agents/agent.ts';
import { checkSeen } from '../../fleet/files/seen.ts';
import { planRollBack } from '../../fleet/history/roll-back.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { localRecord } from '../../fleet/repository/records.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { followingEval } from '../../fleet/tasks/board.ts';
import { command } from './command.ts';

const root = z.string();
const workspace = z.string();
const number = z.number('A deployment is named by its number').int().positive('Deployments are numbered from 1');
const keep = z.enum(KEEPS, `Keep ${listed(KEEPS, 'or')}`);

function checkChosen(conflicts: readonly Conflict[]): void {
  const open = conflicts.filter((each) => each.keep === undefined);
  if (open.length > 0)
    throw new StewardError(
      'refused',
      `${count(open.length, 'line that this would take back has', 'lines that this would take back have')} changed again since, in ${listed([...new Set(open.map(({ path }) => path))])}.`,
      'Nothing was changed. `--dry-run` shows both wordings. Choose with `--keep earlier`, `current` or `both`, or for one line with `--keep ID=earlier`.',
    );
}

function indexOf({ config }: Fleet, name: string): number {
  const index = config.evals.findIndex((each) => isSameTitle(each.name, name));
  if (index === -1)
    throw new StewardError('missing', `There is no eval called "${name}".`, '`steward evals list` shows them.');
  return index;
}

export const evalCommands = {
  'evals.list': command(z.object({ root }), (context, input) => ({
    evals: Fleet.read(context, input.root).config.evals,
  })),

  /** Adds one, or puts it in the place of the one that it `replaces`. Tasks follow a new name. */
  'evals.set': command(
    z.object({ root, eval: writtenEvalSchema, replaces: z.string().optional() }),
    (context, { eval: it, replaces, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const { config } = fleet;
        for (const agent of it.agents ?? []) if (agent !== 'all') agentConfig(config, agent);
        if (it.schema) await checkOf(it.schema);
        const index = replaces === undefined ? config.evals.length : indexOf(fleet, replaces);
        if (config.evals.some(({ name }, at) => at !== index && isSameTitle(name, it.name)))
          throw new StewardError(
            'refused',
            `There is an eval called "${it.name}" already.`,
            'Give this one another name.',
          );
        const old = config.evals[index];
        await fleet.change(
          {
            [CONFIG_FILE]: withItem(fleet.files[CONFIG_FILE] ?? '', ['evals'], index, it, 'block'),
            ...(old && old.name !== it.name && followingEval(fleet, old, it.name)),
          },
          labelled(`Set the eval “${it.name}”`, 'edit'),
        );
        return { eval: it };
      }),
  ),

  'evals.remove': command(z.object({ root, name: z.string() }), (context, { name, ...input }) =>
    Fleet.edit(context, input.root, async (fleet) => {
      await fleet.change(
        { [CONFIG_FILE]: withItem(fleet.files[CONFIG_FILE] ?? '', ['evals'], indexOf(fleet, name), undefined) },
        labelled(`Remove the eval “${name}”`, 'edit'),
      );
      return { name };
    }),
  ),

  /** `choices` settles conflicts by their ids, and `keep` all the others. `seen` is the `version` of a dry run. */
  'evals.rollBack': command(
    z.object({
      root,
      agent: z.string(),
      to: number,
      from: number.optional(),
      dryRun: z.boolean().optional(),
      keep: keep.optional(),
      choices: z.record(z.string(), keep).optional(),
      seen: z.string().optional(),
    }),
    (context, { agent, to, from = Infinity, ...input }) =>
      Fleet.edit(context, input.root, async (fleet) => {
        const { edits, conflicts, sharedLeft } = await planRollBack(fleet, await loadAgent(fleet, agent), {
          to,
          from,
          choiceFor: (id) => input.choices?.[id] ?? input.keep,
        });
        const steps = Object.entries(edits).map(
          ([file, text]) => [file, fleet.files[file], text ?? undefined] as const,
        );
        const version = shortHash(steps, conflicts);
        if (!input.dryRun) {
          checkSeen(input.seen, version, `What rolling ${agent} back would do`);
          checkChosen(conflicts);
          await fleet.change(edits, labelled(`Roll ${agent} back to deployment ${to}`, 'edit'));
        }
        return { files: steps.map((step) => differenceOf(...step, false)), conflicts, sharedLeft, version };
      }),
  ),

  /** On the agent's machine, as is the next. */
  'evals.allow': command(z.object({ workspace, allowed: z.boolean() }), async (context, { allowed, ...input }) => {
    const { membership, joined } = joinedAt(context, input.workspace);
    setAllowed(membership, allowed);
    return { agent: joined.agent, allowed, evals: (await snapshotOn(membership, joined.agent)).rules.evals ?? [] };
  }),

  'evals.run': command(z.object({ workspace, name: z.string().optional() }), async (context, input) => ({
    results: await runEvals(context, input.workspace, input.name),
  })),

  /** For the folders that this computer syncs itself, all at once. A folder that has gone is the pull's to tell of. */
  'evals.runLinked': command(z.object({ root }), async (context, input) => {
    const folders = Object.values(localRecord(Fleet.read(context, input.root)).links);
    const settled = await Promise.allSettled(folders.map((folder) => runDueEvals(context, folder)));
    const ran = settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : [])).length;
    if (ran > 0) await pull(context, input.root);
    return { ran };
  }),
};
