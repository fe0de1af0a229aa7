import { z } from 'zod';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { asRecord } from '../../../shared/base/unknown-values.ts';
import { getHookState } from '../../../shared/documents/preflight/hook-report.ts';
import { countFirstTries } from '../../../shared/monitoring/status/health.ts';
import { buildWorkLog } from '../../../shared/review/memory/work-log.ts';
import { parseStatusJson, saveStatusReport } from '../../agent/status/record.ts';
import { openJoinedWorkspace } from '../../agent/workspace/workspace-state.ts';
import { loadAgent } from '../../fleet/agents/agent.ts';
import { readAgentEvents } from '../../fleet/ledger/events.ts';
import { readFleetOverview, toMonitoredAgent } from '../../fleet/monitoring/overview.ts';
import { getAgentDelivery } from '../../fleet/sync/deploy.ts';
import { command } from './command.ts';
import { fleetQuery } from './fleet-command.ts';

export const statusCommands = {
  /** The agents' health and the alerts, as of the last pull. */
  'status.read': fleetQuery({}, async (fleet) => {
    const { agents, alerts, changes, groups } = await readFleetOverview(fleet);
    return {
      agents: agents.map((agent) => ({
        name: agent.syncState.name,
        ...getAgentDelivery(agent),
        hook: getHookState(agent.syncState.staleReason ? undefined : agent.syncState.expected.machine?.hook),
        ...agent.health,
        heardAt: agent.health.heardAt ?? null,
      })),
      alerts: alerts.filter(({ snoozedUntil }) => !snoozedUntil),
      snoozed: alerts.filter(({ snoozedUntil }) => snoozedUntil),
      waiting: changes.length,
      waitingFiles: groups.length,
    };
  }),

  /** One agent over the last 30 days. */
  'status.trends': fleetQuery({ agent: z.string() }, async (fleet, input) => {
    const agent = toMonitoredAgent(fleet, await loadAgent(fleet, input.agent));
    const { attempts } = buildWorkLog(
      await readAgentEvents(fleet, agent, new Date(fleet.context.now().getTime() - 30 * DAY_MS).toISOString()),
    );
    return { name: input.agent, ...agent.health, firstTries: countFirstTries(attempts) };
  }),

  /** Runs on the agent's machine. `fields` override those in the JSON `text`. */
  'status.report': command(
    z.object({
      workspace: z.string(),
      text: z.string().optional(),
      fields: z.record(z.string(), z.unknown()).default({}),
    }),
    async (context, { workspace, text, fields }) => {
      const { workspaceState, enrollment } = openJoinedWorkspace(context, workspace);
      const parse = (): unknown => {
        const report = text === undefined ? {} : parseStatusJson(text);
        return asRecord(report) === report ? { ...asRecord(report), ...fields } : report;
      };
      return { agent: enrollment.agent, status: (await saveStatusReport(workspaceState, parse, context.now())).parts };
    },
  ),
};
