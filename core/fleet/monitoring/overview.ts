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
import { buildAgentBootInput, type AgentBootInput } from '../../../shared/preview/boot/input.ts';
import { resolveThresholds, type Thresholds } from '../../../shared/sync/fleet/thresholds.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { getToday, type Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { planRollBack } from '../history/roll-back.ts';
import { readAgentEvents } from '../ledger/events.ts';
import { Fleet, resolveFleetFolder } from '../repository/fleet.ts';
import { getClockSkew, getLinkedFolder } from '../repository/records.ts';
import { readInbox } from '../review/inbox.ts';
import { listHeldSecrets } from '../secrets/held.ts';
import { readTaskBoard } from '../tasks/board.ts';
import { hasSnoozes, prepareAlertCleanup, withSnoozes } from './notifications.ts';
import { getDamageAlerts, getDeliveryAlerts, getFleetAlerts, getSecretAlerts } from './sync-alerts.ts';

export interface MonitoredAgent extends LoadedAgent {
  readonly subject: AgentBootInput;
  readonly health: AgentHealth;
}

export interface FleetOverview {
  readonly agents: readonly MonitoredAgent[];
  readonly changes: readonly AnnotatedChange[];
  readonly board: TaskBoard;
  /** Sorted by urgency. Includes snoozed alerts. */
  readonly alerts: readonly Alert[];
}

export function toMonitoredAgent(fleet: Fleet, agent: LoadedAgent): MonitoredAgent {
  const { syncState, reported, sent } = agent;
  const latestReport = reported && {
    snapshot: reported.snapshot,
    time: reported.manifest.time,
    isOutdated: syncState.unheard !== undefined,
    skewMs: getClockSkew(fleet, syncState.name),
    sentAt: sent.find(({ number }) => number === reported.snapshot.applied)?.time,
    newest: sent.at(-1)?.number,
  };
  return {
    ...agent,
    subject: buildAgentBootInput(syncState, fleet, getToday(fleet.context)),
    health: getAgentHealth(
      latestReport,
      syncState.config.evals ?? [],
      resolveThresholds(fleet.config.alerts),
      fleet.context.now(),
    ),
  };
}

async function getRollBackAlternative(
  fleet: Fleet,
  agent: LoadedAgent,
  to: number,
  from: number,
): Promise<Partial<AlertDraft>> {
  const plan = await planRollBack(fleet, agent, { to, from }).catch((error: unknown) => {
    // If the remote was replaced, those deployments no longer exist.
    if (error instanceof StewardError && error.kind === 'missing') return undefined;
    throw error;
  });
  if (plan && Object.keys(plan.edits).length + plan.conflicts.length > 0) return {};
  if (plan?.awaitsDeployment)
    return { action: { kind: 'deploy' }, next: 'The rollback is not deployed yet. Run `steward deploy`.' };
  const [file] = plan?.sharedLeft ?? [];
  if (plan && file)
    return {
      action: { kind: 'open', file, line: 1 },
      next: `The change is in ${formatList(plan.sharedLeft)}, which all agents share. Check it with \`steward history ${file}\`.`,
    };
  return {
    action: { kind: 'agent' },
    next: `There is nothing left to roll back. Run \`steward status ${agent.syncState.name}\` to see the eval’s last run.`,
  };
}

/** An alert offers a rollback only if that would change something. */
async function replaceEmptyRollBacks(
  fleet: Fleet,
  agent: LoadedAgent,
  alerts: readonly AlertDraft[],
): Promise<AlertDraft[]> {
  const checked: AlertDraft[] = [];
  for (const alert of alerts) {
    const { action } = alert;
    checked.push(
      action?.kind === 'roll-back'
        ? { ...alert, ...(await getRollBackAlternative(fleet, agent, action.to, action.from)) }
        : alert,
    );
  }
  return checked;
}

async function getAgentAlerts(
  fleet: Fleet,
  agent: MonitoredAgent,
  changes: readonly AnnotatedChange[],
  thresholds: Thresholds,
): Promise<Alert[]> {
  const {
    syncState: { name, expected },
    subject,
    health,
  } = agent;
  const now = fleet.context.now();
  const recent = await readAgentEvents(fleet, agent, new Date(now.getTime() + health.skewMs - DAY_MS).toISOString());
  return createAlerts(name, [
    ...(await getDeliveryAlerts(fleet, agent, thresholds)),
    ...getRuntimeAlerts(expected),
    ...getBootAlerts(subject),
    ...getReviewAlerts(
      changes.filter((change) => change.agent === name),
      thresholds.inbox,
      now,
    ),
    // A linked folder syncs only during a pull, so a long silence is not a problem.
    ...(
      await replaceEmptyRollBacks(
        fleet,
        agent,
        getHealthAlerts(name, health, filterEventsByKind(recent, 'loop').at(-1), thresholds, now),
      )
    ).filter(({ kind }) => kind !== 'silent' || !getLinkedFolder(fleet, name)),
  ]);
}

export async function readFleetOverview(fleet: Fleet): Promise<FleetOverview> {
  const cleanUpAlerts = prepareAlertCleanup(fleet.root);
  const agents = (await loadAgents(fleet)).map((agent) => toMonitoredAgent(fleet, agent));
  const [changes, board, thresholds] = [
    await readInbox(fleet, agents),
    readTaskBoard(fleet, agents),
    resolveThresholds(fleet.config.alerts),
  ];
  const alerts = [
    ...getDamageAlerts(fleet),
    ...(await getFleetAlerts(fleet, agents)),
    ...getSecretAlerts(await listHeldSecrets(fleet, agents)),
    ...getTaskAlerts(board, thresholds, fleet.context.now()),
  ];
  for (const agent of agents) alerts.push(...(await getAgentAlerts(fleet, agent, changes, thresholds)));
  const distinct = uniqueBy(alerts, ({ id }) => id);
  cleanUpAlerts(distinct);
  return {
    agents,
    changes,
    board,
    alerts: withSnoozes(fleet, withoutFollowOnAlerts(distinct)).toSorted(compareByUrgency),
  };
}

/** Call it after a pull or a deployment, which may clear a snoozed alert while nobody is reading the alerts. */
export async function endClearedSnoozes(context: Context, root: string): Promise<void> {
  if (hasSnoozes(resolveFleetFolder(root))) await catchProblem(() => readFleetOverview(Fleet.read(context, root)));
}
