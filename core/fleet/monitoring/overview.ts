// Reads the state of the whole fleet: each agent's health, the inbox, the tasks and the alerts.
import { uniqueBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { filterEventsByKind } from '../../../shared/documents/ledger/event.ts';
import type { TaskBoard } from '../../../shared/documents/tasks/board.ts';
import {
  compareByUrgency,
  createAlerts,
  withoutFollowOnAlerts,
  type Alert,
  type AlertDraft,
} from '../../../shared/monitoring/alerts/alert.ts';
import { getBootAlerts } from '../../../shared/monitoring/alerts/boot.ts';
import { getHealthAlerts } from '../../../shared/monitoring/alerts/health.ts';
import { getReviewAlerts } from '../../../shared/monitoring/alerts/review.ts';
import { getRuntimeAlerts } from '../../../shared/monitoring/alerts/runtime.ts';
import { getTaskAlerts } from '../../../shared/monitoring/alerts/tasks.ts';
import { getAgentHealth, type AgentHealth } from '../../../shared/monitoring/status/health.ts';
import type { AgentBootInput } from '../../../shared/preview/boot/input.ts';
import type { Inbox } from '../../../shared/review/inbox/cards.ts';
import { resolveThresholds } from '../../../shared/sync/fleet/thresholds.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { planRollBack } from '../history/roll-back.ts';
import { readAgentEvents } from '../ledger/events.ts';
import { getBootInput } from '../preview/check.ts';
import { Fleet, resolveFleetFolder } from '../repository/fleet.ts';
import { getClockSkew, getLinkedFolder } from '../repository/records.ts';
import { readInbox } from '../review/inbox.ts';
import { listWithheldSecrets } from '../secrets/withheld.ts';
import { readTaskBoard } from '../tasks/board.ts';
import { hasSnoozes, prepareAlertCleanup, withSnoozes } from './notifications.ts';
import { getDamageAlerts, getDeliveryAlerts, getFleetAlerts, getSecretAlerts } from './sync-alerts.ts';

export interface MonitoredAgent extends LoadedAgent {
  readonly bootInput: AgentBootInput;
  readonly health: AgentHealth;
}

export interface FleetOverview extends Inbox {
  readonly agents: readonly MonitoredAgent[];
  readonly board: TaskBoard;
  /** Sorted by urgency. Includes snoozed alerts. */
  readonly alerts: readonly Alert[];
}

export function toMonitoredAgent(fleet: Fleet, agent: LoadedAgent): MonitoredAgent {
  const { syncState, reported, sent } = agent;
  const latestReport = reported && {
    snapshot: reported.snapshot,
    time: reported.manifest.time,
    isOutdated: syncState.staleReason !== undefined,
    skewMs: getClockSkew(fleet, syncState.name),
    sentAt: sent.find(({ number }) => number === reported.snapshot.applied)?.time,
    newest: sent.at(-1)?.number,
  };
  const thresholds = resolveThresholds(fleet.config.alerts);
  const health = getAgentHealth(latestReport, syncState.config.evals ?? [], thresholds, fleet.context.now());
  return { ...agent, bootInput: getBootInput(fleet, agent), health };
}

/** An alert offers a rollback only if that would change something. */
async function replaceEmptyRollBack(fleet: Fleet, agent: LoadedAgent, alert: AlertDraft): Promise<AlertDraft> {
  if (alert.action?.kind !== 'roll-back') return alert;
  const plan = await planRollBack(fleet, agent, alert.action).catch((error: unknown) => {
    // If the remote was replaced, those deployments no longer exist.
    if (error instanceof StewardError && error.kind === 'missing') return undefined;
    throw error;
  });
  if (plan && Object.keys(plan.edits).length + plan.conflicts.length > 0) return alert;
  if (plan?.awaitsDeployment)
    return { ...alert, action: { kind: 'deploy' }, next: 'The rollback is not deployed yet. Run `steward deploy`.' };
  const [file] = plan?.sharedLeft ?? [];
  if (plan && file) {
    const next = `The change is in ${formatList(plan.sharedLeft)}, which all agents share. Check it with \`steward history ${file}\`.`;
    return { ...alert, action: { kind: 'open', file, line: 1 }, next };
  }
  const next = `There is nothing left to roll back. Run \`steward status ${agent.syncState.name}\` to see the eval’s last run.`;
  return { ...alert, action: { kind: 'agent' }, next };
}

async function getAgentAlerts(
  fleet: Fleet,
  agent: MonitoredAgent,
  inbox: readonly AnnotatedChange[],
): Promise<Alert[]> {
  const { name, expected } = agent.syncState;
  const [now, thresholds] = [fleet.context.now(), resolveThresholds(fleet.config.alerts)];
  const changes = inbox.filter((change) => change.agent === name);
  const drafts = [
    ...(await getDeliveryAlerts(fleet, agent)),
    ...getRuntimeAlerts(expected),
    ...getBootAlerts(agent.bootInput),
    ...getReviewAlerts(changes, thresholds.inbox, now),
  ];
  const dayAgo = new Date(now.getTime() + agent.health.skewMs - DAY_MS).toISOString();
  const loop = filterEventsByKind(await readAgentEvents(fleet, agent, dayAgo), 'loop').at(-1);
  for (const alert of getHealthAlerts(name, agent.health, loop, thresholds, now)) {
    // A linked folder syncs only during a pull, so a long silence is not a problem.
    if (alert.kind === 'silent' && getLinkedFolder(fleet, name)) continue;
    drafts.push(await replaceEmptyRollBack(fleet, agent, alert));
  }
  return createAlerts(name, drafts);
}

export async function readFleetOverview(fleet: Fleet): Promise<FleetOverview> {
  const cleanUpAlerts = prepareAlertCleanup(fleet.root);
  const agents = (await loadAgents(fleet)).map((agent) => toMonitoredAgent(fleet, agent));
  const { changes, groups } = await readInbox(fleet, agents);
  const board = readTaskBoard(fleet, agents);
  const alerts = [
    ...getDamageAlerts(fleet),
    ...(await getFleetAlerts(fleet, agents)),
    ...getSecretAlerts(await listWithheldSecrets(fleet, agents)),
    ...getTaskAlerts(board, resolveThresholds(fleet.config.alerts), fleet.context.now()),
  ];
  for (const agent of agents) alerts.push(...(await getAgentAlerts(fleet, agent, changes)));
  const distinct = uniqueBy(alerts, ({ id }) => id);
  cleanUpAlerts(distinct);
  const sorted = withSnoozes(fleet, withoutFollowOnAlerts(distinct)).toSorted(compareByUrgency);
  return { agents, changes, groups, board, alerts: sorted };
}

/** Call it after a pull or a deployment, which may clear a snoozed alert while nobody is reading the alerts. */
export async function endClearedSnoozes(context: Context, root: string): Promise<void> {
  if (hasSnoozes(resolveFleetFolder(root, context)))
    await catchProblem(() => readFleetOverview(Fleet.read(context, root)));
}
