// The fleet at a glance: how each agent is doing, the tasks, and all that needs the steward.
import { byUrgency, grounded, raisedFor, type Alert } from '../../shared/alerts/alert.ts';
import { bootAlerts } from '../../shared/alerts/boot.ts';
import { healthAlerts } from '../../shared/alerts/health.ts';
import { reviewAlerts } from '../../shared/alerts/review.ts';
import { runtimeAlerts } from '../../shared/alerts/runtime.ts';
import { taskAlerts } from '../../shared/alerts/tasks.ts';
import { thresholdsOf, type Thresholds } from '../../shared/alerts/thresholds.ts';
import { agentSubject, type AgentSubject } from '../../shared/boot/subject.ts';
import { ofKind } from '../../shared/ledger/event.ts';
import type { Appraised } from '../../shared/review/change.ts';
import { healthOf, type Health } from '../../shared/status/health.ts';
import type { Board } from '../../shared/tasks/board.ts';
import { DAY_MS } from '../../shared/text/time.ts';
import { forgetterFor, hasSnoozes, withSnoozes } from '../alerts/record.ts';
import { damageAlerts, deliveryAlerts, fleetAlerts, secretAlerts } from '../alerts/sync.ts';
import { todayOf, type Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { withRollBacks } from '../evals/alerts.ts';
import { Fleet, fleetFolder } from '../fleet/fleet.ts';
import { linkOf } from '../fleet/records.ts';
import { eventsOf } from '../ledger/events.ts';
import { readInbox } from '../review/inbox.ts';
import { heldSecrets } from '../secrets/commands.ts';
import { loadAgents, type Agent } from '../sync/agent.ts';
import { readBoard } from '../tasks/board.ts';
import { skewIn } from './clocks.ts';

export interface Watched extends Agent {
  readonly subject: AgentSubject;
  readonly health: Health;
}

export interface Overview {
  readonly agents: readonly Watched[];
  readonly changes: readonly Appraised[];
  readonly board: Board;
  /** The most urgent first, snoozed ones included. */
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
    // A linked folder is silent only because nobody has pulled.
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
  const distinct = [...new Map(alerts.map((alert) => [alert.id, alert])).values()];
  forgetCleared(distinct);
  return { agents, changes, board, alerts: withSnoozes(fleet, grounded(distinct)).toSorted(byUrgency) };
}

/** After a pull or a deployment, which may have cleared a snoozed alert without anyone's looking. */
export async function wakeCleared(context: Context, root: string): Promise<void> {
  if (hasSnoozes(fleetFolder(root))) await attempt(() => overviewOf(Fleet.read(context, root)));
}
