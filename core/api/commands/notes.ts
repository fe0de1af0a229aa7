// The digest of the agents' notes, and the policies that decide which files are notes.
import { z } from 'zod';
import { DAY_MS, formatLocalDay } from '../../../shared/base/text/time.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { policySchema } from '../../../shared/sync/fleet/policies.ts';
import { readDigest, readNoteDifference } from '../../fleet/review/digest.ts';
import { listFilePolicies, setPolicy } from '../../fleet/review/policy.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();
const day = z.iso.date('Give a day as YYYY-MM-DD');

const DEFAULT_DAYS = 7;

export const noteCommands = {
  /** Without `since`, covers today and the six days before it. */
  'review.notes': fleetQuery({ agent: agent.optional(), since: day.optional() }, async (fleet, input) => {
    if (input.agent !== undefined) getAgentConfig(fleet.config, input.agent);
    const agents = input.agent === undefined ? Object.keys(fleet.config.agents) : [input.agent];
    const since = input.since ?? formatLocalDay(new Date(fleet.context.now().getTime() - (DEFAULT_DAYS - 1) * DAY_MS));
    return { since, days: await readDigest(fleet, agents, since) };
  }),

  /** One day's changes to one note. `source` and `day` are as `review.notes` gives them. */
  'review.note': fleetQuery({ source: z.string(), day }, (fleet, input) =>
    readNoteDifference(fleet, input.source, input.day),
  ),

  'review.policies': fleetQuery({ agent }, async (fleet, input) => ({
    files: await listFilePolicies(fleet, input.agent),
  })),

  'review.setPolicy': fleetEdit(
    { agents: z.array(agent).min(1), path: z.string().min(1), policy: policySchema },
    async (fleet, { agents, path, policy }) => {
      await setPolicy(fleet, agents, path, policy);
      return { agents, path, policy };
    },
  ),
};
