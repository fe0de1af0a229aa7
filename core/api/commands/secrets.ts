import { z } from 'zod';
import { pluralize } from '../../../shared/base/text/format.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { listWithheldSecrets } from '../../fleet/secrets/withheld.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

export const secretCommands = {
  'secrets.list': fleetQuery({}, async (fleet) => ({
    secrets: await listWithheldSecrets(fleet, await loadAgents(fleet)),
  })),

  'secrets.clear': fleetEdit(
    { ids: z.array(z.string().regex(/^[\da-f]{12}$/, 'That is not a secret id: `steward secrets` lists them')).min(1) },
    async (fleet, { ids }) => {
      const falseAlarms = [...new Set([...fleet.config.falseAlarms, ...ids])];
      await changeSetting(fleet, ['falseAlarms'], falseAlarms, `Mark ${pluralize(ids.length, 'false alarm')}`);
      return { ids };
    },
  ),
};
