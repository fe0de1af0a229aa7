import { z } from 'zod';
import { workIn } from '../../shared/memory/work.ts';
import { hookStateOf } from '../../shared/preflight/enforcement.ts';
import { firstTries } from '../../shared/status/first-try.ts';
import { tableOf } from '../../shared/table.ts';
import { DAY_MS } from '../../shared/text/time.ts';
import { command } from '../command.ts';
import { Fleet } from '../fleet/fleet.ts';
import { eventsOf } from '../ledger/events.ts';
import { loadAgent } from '../sync/agent.ts';
import { deliveryTo } from '../sync/deploy.ts';
import { joinedAt } from '../sync/join.ts';
import { overviewOf, watched } from './overview.ts';
import { parseReport, takeReport } from './record.ts';

const root = z.string();

export const statusCommands = {
  /** As of the last pull. */
  'status.read': command(z.object({ root }), async (context, input) => {
    const { agents, alerts, changes } = await overviewOf(Fleet.read(context, input.root));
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
  'status.trends': command(z.object({ root, agent: z.string() }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const agent = watched(fleet, await loadAgent(fleet, input.agent));
    const { attempts } = workIn(
      await eventsOf(fleet, agent, new Date(context.now().getTime() - 30 * DAY_MS).toISOString()),
    );
    return { name: input.agent, ...agent.health, firstTries: firstTries(attempts) };
  }),

  /** On the agent's machine. `fields` go before those in the JSON `text`. */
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
