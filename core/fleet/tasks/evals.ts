// Edits the list of evals in steward.yaml.
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { isSameTitle } from '../../../shared/base/text/format.ts';
import { evalConfigSchema } from '../../../shared/documents/evals/eval.ts';
import { withListItem } from '../../../shared/sync/fleet/config-edit.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { compileJsonSchema } from '../../agent/evals/schema.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getEvalRenameEdits } from './board.ts';

function findEvalIndex({ config }: Fleet, name: string): number {
  const index = config.evals.findIndex((each) => isSameTitle(each.name, name));
  if (index === -1)
    throw new StewardError(
      'missing',
      `There is no eval called "${name}".`,
      'Run `steward evals list` to see the evals.',
    );
  return index;
}

/** Adds an eval, or puts it in place of the one that it `replaces`. Tasks that name the old eval get the new name. */
export async function setEval(
  fleet: Fleet,
  evalConfig: z.output<typeof evalConfigSchema>,
  replaces: string | undefined,
): Promise<void> {
  const { config } = fleet;
  for (const agent of evalConfig.agents ?? []) if (agent !== 'all') getAgentConfig(config, agent);
  if (evalConfig.schema) await compileJsonSchema(evalConfig.schema);
  const index = replaces === undefined ? config.evals.length : findEvalIndex(fleet, replaces);
  if (config.evals.some(({ name }, at) => at !== index && isSameTitle(name, evalConfig.name)))
    throw new StewardError(
      'refused',
      `There is an eval called "${evalConfig.name}" already.`,
      'Give this one another name.',
    );
  const old = config.evals[index];
  const taskEdits = old && old.name !== evalConfig.name ? getEvalRenameEdits(fleet, old, evalConfig.name) : {};
  const text = withListItem(fleet.configText, ['evals'], index, evalConfig, 'block');
  await fleet.commitUndoable({ [CONFIG_FILE]: text, ...taskEdits }, `Set the eval “${evalConfig.name}”`);
}

export async function removeEval(fleet: Fleet, name: string): Promise<void> {
  const text = withListItem(fleet.configText, ['evals'], findEvalIndex(fleet, name), undefined);
  await fleet.commitUndoable({ [CONFIG_FILE]: text }, `Remove the eval “${name}”`);
}
