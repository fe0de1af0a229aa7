import { z } from 'zod';
import { withSetting } from '../../shared/fleet/config-edit.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import type { Secret } from '../../shared/secrets/secret.ts';
import { count } from '../../shared/text/wording.ts';
import { command } from '../command.ts';
import { labelled } from '../fleet/actions.ts';
import { Fleet } from '../fleet/fleet.ts';
import { loadAgents, type Agent } from '../sync/agent.ts';
import { undeployedSecrets } from './fleet.ts';

export interface HeldSecret extends Secret {
  /** Absent for one in the fleet's own files. */
  readonly agent?: string;
  /** It is marked as a false alarm, and its machine has yet to hear of that. */
  readonly cleared: boolean;
}

export async function heldSecrets(fleet: Fleet, agents: readonly Agent[]): Promise<HeldSecret[]> {
  const onMachines = agents.flatMap(({ standing: { name, expected } }) =>
    expected.secrets.map((secret) => ({ ...secret, agent: name })),
  );
  return [...(await undeployedSecrets(fleet, agents)), ...onMachines].map((secret) => ({
    ...secret,
    cleared: fleet.config.falseAlarms.includes(secret.id),
  }));
}

const root = z.string();

export const secretCommands = {
  'secrets.list': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    return { secrets: await heldSecrets(fleet, await loadAgents(fleet)) };
  }),

  'secrets.clear': command(
    z.object({
      root,
      ids: z.array(z.string().regex(/^[\da-f]{12}$/, 'That is no secret’s id: `steward secrets` lists them')).min(1),
    }),
    (context, { root: folder, ids }) =>
      Fleet.edit(context, folder, async (fleet) => {
        const config = withSetting(
          fleet.files[CONFIG_FILE] ?? '',
          ['falseAlarms'],
          [...new Set([...fleet.config.falseAlarms, ...ids])],
        );
        await fleet.change({ [CONFIG_FILE]: config }, labelled(`Mark ${count(ids.length, 'false alarm')}`, 'edit'));
        return { ids };
      }),
  ),
};
