import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { withReach } from '../../../shared/preview/boot/reach.ts';
import { previewDeployment } from '../../../shared/preview/deploy/plan.ts';
import { getAgentPlanVersion } from '../../../shared/preview/deploy/version.ts';
import { formatProfileTitle, getProfile } from '../../../shared/runtimes/runtimes.ts';
import { MEMORY_MODES } from '../../../shared/sync/fleet/config.ts';
import { buildNextDeployment, getAgentRuntime } from '../../../shared/sync/steward/next-deployment.ts';
import { loadAgent, loadAgents } from '../../fleet/agents/agent.ts';
import { createInvitation, getAgentRemote, getPublicRemote } from '../../fleet/agents/remotes.ts';
import { endClearedSnoozes } from '../../fleet/monitoring/overview.ts';
import { listVersionChanges } from '../../fleet/preview/check.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { changeSetting } from '../../fleet/repository/settings.ts';
import { listWithheldSecrets } from '../../fleet/secrets/withheld.ts';
import { deploy, findDeployProblems, getAgentDelivery } from '../../fleet/sync/deploy.ts';
import { trustMachine } from '../../fleet/sync/import.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { decideUnsignedEdits, findUnsignedEdits } from '../../fleet/sync/remote-main.ts';
import { retireAgent } from '../../fleet/sync/retire.ts';
import { getToday } from '../../platform/context.ts';
import { storeToken } from '../../platform/git/credentials.ts';
import { createInvitationToken } from '../../protocol/token.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const root = z.string();
const agent = z.string();

export const syncCommands = {
  'sync.plan': fleetQuery({}, async (fleet) => {
    const agents = await loadAgents(fleet);
    const byAgent = findDeployProblems(fleet, agents);
    return agents.map((each) => {
      const { name, expected, pendingEffects } = each.syncState;
      const unsent = buildNextDeployment(each.syncState, fleet);
      const faults = byAgent.get(name) ?? [];
      return {
        name,
        version: getAgentPlanVersion(
          withReach(unsent.deployment, each.syncState, fleet, getToday(fleet.context)),
          faults,
        ),
        reachable: getAgentRemote(fleet, name) !== undefined,
        decisions: pendingEffects.changes,
        faults,
        ...previewDeployment(expected, unsent, getToday(fleet.context), each.syncState.staleReason),
      };
    });
  }),

  'sync.deploy': command(
    z.object({ root, message: z.string().optional(), force: z.boolean().optional(), version: z.string().optional() }),
    async (context, input) => {
      const result = await deploy(context, input.root, { ...input, message: input.message?.trim() || undefined });
      await endClearedSnoozes(context, input.root);
      return result;
    },
  ),

  'sync.pull': command(z.object({ root }), async (context, input) => {
    const result = await pull(context, input.root);
    await endClearedSnoozes(context, input.root);
    const fleet = Fleet.read(context, input.root);
    const agents = await loadAgents(fleet);
    return {
      ...result,
      versionChanges: listVersionChanges(fleet, agents),
      agents: agents.map((each) => ({ name: each.syncState.name, ...getAgentDelivery(each) })),
      secrets: await listWithheldSecrets(fleet, agents),
    };
  }),

  'sync.invite': fleetEdit({ agent }, async (fleet, input) => {
    const remote = getPublicRemote(fleet, input.agent);
    if (!remote)
      throw new StewardError(
        'missing',
        'This fleet has no remote, so another machine has nowhere to sync with.',
        'Set one in the app, or with `steward remote URL`.',
      );
    const token = createInvitationToken(createInvitation(fleet, input.agent, remote));
    const { sent } = await loadAgent(fleet, input.agent);
    return { token, line: `steward agent join ${token}`, deployed: sent.length > 0 };
  }),

  'sync.trust': fleetEdit({ agent }, async (fleet, input) => {
    await loadAgent(fleet, input.agent);
    await trustMachine(fleet, input.agent);
    return { agent: input.agent };
  }),

  'sync.retire': command(z.object({ root, agent }), async (context, input) => ({
    agent: input.agent,
    warning: await retireAgent(context, input.root, input.agent),
  })),

  /** Without a `mode`, it only returns the agent's current mode. */
  'sync.memoryMode': fleetEdit(
    { agent, mode: z.enum(MEMORY_MODES).optional() },
    async (fleet, { agent: name, mode }) => {
      const { syncState } = await loadAgent(fleet, name);
      const profile = getProfile(getAgentRuntime(syncState));
      if (mode === 'approved-only' && profile.guarded.length === 0)
        throw new StewardError(
          'refused',
          `${formatProfileTitle(profile)} does not drop edited files from the prompt, so sync already edits ${name}’s memory directly.`,
          'This mode is for OpenClaw versions from August 2026 onwards.',
        );
      const value = mode === 'approved-only' ? mode : undefined;
      if (mode) await changeSetting(fleet, ['agents', name, 'memory'], value, `Set the memory of ${name} to ${mode}`);
      return { agent: name, mode: mode ?? syncState.config.memory ?? 'agent-edits' };
    },
  ),

  'sync.pushed': fleetQuery({}, async (fleet) => ({ pushed: await findUnsignedEdits(fleet) })),

  'sync.decidePushed': fleetEdit({ id: z.string(), take: z.boolean() }, (fleet, { id, take }) =>
    decideUnsignedEdits(fleet, id, take),
  ),

  /** A `token` of null deletes the stored one. */
  'sync.storeToken': command(
    z.object({ remote: z.string(), token: z.string().trim().min(1, 'The token is empty').nullable() }),
    (context, input) => ({ remote: storeToken(context, input.remote, input.token ?? undefined) }),
  ),
};
