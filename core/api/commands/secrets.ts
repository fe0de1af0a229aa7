import { z } from 'zod';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { count } from '../../../shared/base/text/wording.ts';
import type { Secret } from '../../../shared/documents/secrets/secret.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { loadAgents, type Agent } from '../../fleet/agents/agent.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { undeployedSecrets } from '../../fleet/secrets/undeployed.ts';
import { command } from './command.ts';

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
