// Reads the state of the whole fleet: each agent's health, the inbox, the tasks and the alerts.
import { StewardError } from '../../../shared/base/errors.ts';
import { uniqueBy } from '../../../shared/base/group-by.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import { ofKind } from '../../../shared/documents/ledger/event.ts';
import type { Board } from '../../../shared/documents/tasks/board.ts';
import { byUrgency, grounded, raisedFor, type Alert, type Raised } from '../../../shared/monitoring/alerts/alert.ts';
import { bootAlerts } from '../../../shared/monitoring/alerts/boot.ts';
import { healthAlerts } from '../../../shared/monitoring/alerts/health.ts';
import { reviewAlerts } from '../../../shared/monitoring/alerts/review.ts';
import { runtimeAlerts } from '../../../shared/monitoring/alerts/runtime.ts';
import { taskAlerts } from '../../../shared/monitoring/alerts/tasks.ts';
import { healthOf, type Health } from '../../../shared/monitoring/status/health.ts';
import { agentSubject, type AgentSubject } from '../../../shared/preview/boot/subject.ts';
import { thresholdsOf, type Thresholds } from '../../../shared/sync/fleet/thresholds.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { todayOf, type Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { loadAgents, type Agent } from '../agents/agent.ts';
import { planRollBack } from '../history/roll-back.ts';
import { eventsOf } from '../ledger/events.ts';
import { Fleet, fleetFolder } from '../repository/fleet.ts';
import { linkOf, skewIn } from '../repository/records.ts';
import { readInbox } from '../review/inbox.ts';
import { heldSecrets } from '../secrets/undeployed.ts';
import { readBoard } from '../tasks/board.ts';
import { forgetterFor, hasSnoozes, withSnoozes } from './record.ts';
import { damageAlerts, deliveryAlerts, fleetAlerts, secretAlerts } from './sync.ts';

export interface Watched extends Agent {
  readonly subject: AgentSubject;
  readonly health: Health;
}

export interface Overview {
  readonly agents: readonly Watched[];
  readonly changes: readonly Appraised[];
  readonly board: Board;
  /** Sorted by urgency. Includes snoozed alerts. */
  readonly alerts: readonly Alert[];
}

export function watched(fleet: Fleet, agent: Agent): Watched {
  const { standing, reported, sent } = agent;
  const heard = reported && {
    snapshot: reported.snapshot,
    time: reported.manifest.time,
    isOutdated: standing.unheard !== undefined,
    skewMs: skewIn(fleet, standing.name),
    sentAt: sent.find(({ number }) => number === reported.snapshot.applied)?.time,
    newest: sent.at(-1)?.number,
  };
  return {
    ...agent,
    subject: agentSubject(standing, fleet, todayOf(fleet.context)),
    health: healthOf(heard, standing.config.evals ?? [], thresholdsOf(fleet.config.alerts), fleet.context.now()),
  };
}

async function nextStep(fleet: Fleet, agent: Agent, to: number, from: number): Promise<Partial<Raised>> {
  const plan = await planRollBack(fleet, agent, { to, from }).catch((error: unknown) => {
    // If the remote was replaced, those deployments no longer exist.
    if (error instanceof StewardError && error.kind === 'missing') return undefined;
    throw error;
  });
  if (plan && Object.keys(plan.edits).length + plan.conflicts.length > 0) return {};
  if (plan?.awaitsDeployment)
    return { action: { kind: 'deploy' }, next: 'That has been taken back. Send it with `steward deploy`.' };
  const [file] = plan?.sharedLeft ?? [];
  if (plan && file)
    return {
      action: { kind: 'open', file, line: 1 },
      next: `Look at what changed in ${listed(plan.sharedLeft)}, which all agents get: \`steward history ${file}\`.`,
    };
  return {
    action: { kind: 'agent' },
    next: `Nothing of that is left to roll back. \`steward status ${agent.standing.name}\` shows its last run.`,
  };
}

/** An alert offers a rollback only if that would change something. */
async function withRollBacks(fleet: Fleet, agent: Agent, alerts: readonly Raised[]): Promise<Raised[]> {
  const checked: Raised[] = [];
  for (const alert of alerts) {
    const { action } = alert;
    checked.push(
      action?.kind === 'roll-back' ? { ...alert, ...(await nextStep(fleet, agent, action.to, action.from)) } : alert,
    );
  }
  return checked;
}

async function alertsOn(
  fleet: Fleet,
  agent: Watched,
  changes: readonly Appraised[],
  thresholds: Thresholds,
): Promise<Alert[]> {
  const {
    standing: { name, expected },
    subject,
    health,
  } = agent;
  const now = fleet.context.now();
  const recent = await eventsOf(fleet, agent, new Date(now.getTime() + health.skewMs - DAY_MS).toISOString());
  return raisedFor(name, [
    ...(await deliveryAlerts(fleet, agent, thresholds)),
    ...runtimeAlerts(expected),
    ...bootAlerts(subject),
    ...reviewAlerts(
      changes.filter((change) => change.agent === name),
      thresholds.inbox,
      now,
    ),
    // A linked folder syncs only during a pull, so a long silence is not a problem.
    ...(
      await withRollBacks(fleet, agent, healthAlerts(name, health, ofKind(recent, 'loop').at(-1), thresholds, now))
    ).filter(({ kind }) => kind !== 'silent' || !linkOf(fleet, name)),
  ]);
}

export async function overviewOf(fleet: Fleet): Promise<Overview> {
  const forgetCleared = forgetterFor(fleet.root);
  const agents = (await loadAgents(fleet)).map((agent) => watched(fleet, agent));
  const [changes, board, thresholds] = [
    await readInbox(fleet, agents),
    readBoard(fleet, agents),
    thresholdsOf(fleet.config.alerts),
  ];
  const alerts = [
    ...damageAlerts(fleet),
    ...(await fleetAlerts(fleet, agents)),
    ...secretAlerts(await heldSecrets(fleet, agents)),
    ...taskAlerts(board, thresholds, fleet.context.now()),
  ];
  for (const agent of agents) alerts.push(...(await alertsOn(fleet, agent, changes, thresholds)));
  const distinct = uniqueBy(alerts, ({ id }) => id);
  forgetCleared(distinct);
  return { agents, changes, board, alerts: withSnoozes(fleet, grounded(distinct)).toSorted(byUrgency) };
}

/** Call it after a pull or a deployment, which may clear a snoozed alert while nobody is reading the alerts. */
export async function wakeCleared(context: Context, root: string): Promise<void> {
  if (hasSnoozes(fleetFolder(root))) await attempt(() => overviewOf(Fleet.read(context, root)));
}
