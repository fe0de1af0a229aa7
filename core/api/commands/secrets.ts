import { z } from 'zod';
import { count } from '../../../shared/base/text/wording.ts';
import type { Secret } from '../../../shared/documents/secrets/secret.ts';
import { loadAgents, type Agent } from '../../fleet/agents/agent.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { undeployedSecrets } from '../../fleet/secrets/undeployed.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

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

export const secretCommands = {
  'secrets.list': fleetQuery({}, async (fleet) => ({ secrets: await heldSecrets(fleet, await loadAgents(fleet)) })),

  'secrets.clear': fleetEdit(
    { ids: z.array(z.string().regex(/^[\da-f]{12}$/, 'That is no secret’s id: `steward secrets` lists them')).min(1) },
    async (fleet, { ids }) => {
      const falseAlarms = [...new Set([...fleet.config.falseAlarms, ...ids])];
      await changeSetting(fleet, ['falseAlarms'], falseAlarms, `Mark ${count(ids.length, 'false alarm')}`);
      return { ids };
    },
  ),
};
