import { z } from 'zod';
import { tableOf } from '../../../shared/base/table.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { hookStateOf } from '../../../shared/documents/preflight/enforcement.ts';
import { firstTries } from '../../../shared/monitoring/status/health.ts';
import { workIn } from '../../../shared/review/memory/work.ts';
import { parseReport, takeReport } from '../../agent/status/record.ts';
import { joinedAt } from '../../agent/workspace/membership.ts';
import { loadAgent } from '../../fleet/agents/agent.ts';
import { eventsOf } from '../../fleet/ledger/events.ts';
import { overviewOf, watched } from '../../fleet/monitoring/overview.ts';
import { deliveryTo } from '../../fleet/sync/deploy.ts';
import { command } from './command.ts';
import { fleetQuery } from './fleet-command.ts';

export const statusCommands = {
  /** As of the last pull. */
  'status.read': fleetQuery({}, async (fleet) => {
    const { agents, alerts, changes } = await overviewOf(fleet);
    return {
      agents: agents.map((agent) => ({
        name: agent.standing.name,
        ...deliveryTo(agent),
        hook: hookStateOf(agent.standing.unheard ? undefined : agent.standing.expected.machine?.hook),
        ...agent.health,
        heardAt: agent.health.heardAt ?? null,
      })),
      alerts: alerts.filter(({ snoozedUntil }) => !snoozedUntil),
      snoozed: alerts.filter(({ snoozedUntil }) => snoozedUntil),
      waiting: changes.length,
    };
  }),

  /** One agent over the last 30 days. */
  'status.trends': fleetQuery({ agent: z.string() }, async (fleet, input) => {
    const agent = watched(fleet, await loadAgent(fleet, input.agent));
    const { attempts } = workIn(
      await eventsOf(fleet, agent, new Date(fleet.context.now().getTime() - 30 * DAY_MS).toISOString()),
    );
    return { name: input.agent, ...agent.health, firstTries: firstTries(attempts) };
  }),

  /** Runs on the agent's machine. `fields` override those in the JSON `text`. */
  'status.report': command(
    z.object({
      workspace: z.string(),
      text: z.string().optional(),
      fields: z.record(z.string(), z.unknown()).default({}),
    }),
    async (context, { workspace, text, fields }) => {
      const { membership, joined } = joinedAt(context, workspace);
      const read = (): unknown => {
        const given = text === undefined ? {} : parseReport(text);
        return tableOf(given) === given ? { ...tableOf(given), ...fields } : given;
      };
      return { agent: joined.agent, status: (await takeReport(membership, read, context.now())).parts };
    },
  ),
};
