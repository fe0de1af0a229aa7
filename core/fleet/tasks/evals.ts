// Edits the list of evals in steward.yaml.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isSameTitle } from '../../../shared/base/text/wording.ts';
import { writtenEvalSchema } from '../../../shared/documents/evals/eval.ts';
import { withItem } from '../../../shared/sync/fleet/config-edit.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { checkOf } from '../../agent/evals/schema.ts';
import { labelled } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { followingEval } from './board.ts';

function indexOf({ config }: Fleet, name: string): number {
  const index = config.evals.findIndex((each) => isSameTitle(each.name, name));
  if (index === -1)
    throw new StewardError('missing', `There is no eval called "${name}".`, '`steward evals list` shows them.');
  return index;
}

/** Adds an eval, or puts it in place of the one that it `replaces`. Tasks that name the old eval get the new name. */
export async function setEval(
  fleet: Fleet,
  it: z.output<typeof writtenEvalSchema>,
  replaces: string | undefined,
): Promise<void> {
  const { config } = fleet;
  for (const agent of it.agents ?? []) if (agent !== 'all') agentConfig(config, agent);
  if (it.schema) await checkOf(it.schema);
  const index = replaces === undefined ? config.evals.length : indexOf(fleet, replaces);
  if (config.evals.some(({ name }, at) => at !== index && isSameTitle(name, it.name)))
    throw new StewardError('refused', `There is an eval called "${it.name}" already.`, 'Give this one another name.');
  const old = config.evals[index];
  await fleet.change(
    {
      [CONFIG_FILE]: withItem(fleet.files[CONFIG_FILE] ?? '', ['evals'], index, it, 'block'),
      ...(old && old.name !== it.name && followingEval(fleet, old, it.name)),
    },
    labelled(`Set the eval “${it.name}”`, 'edit'),
  );
}

export async function removeEval(fleet: Fleet, name: string): Promise<void> {
  await fleet.change(
    { [CONFIG_FILE]: withItem(fleet.files[CONFIG_FILE] ?? '', ['evals'], indexOf(fleet, name), undefined) },
    labelled(`Remove the eval “${name}”`, 'edit'),
  );
}
