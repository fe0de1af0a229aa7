// The part of the plugin that wakes an agent for a new task or an answer. OpenClaw's own heartbeat may be half an hour
// off, and is skipped altogether while its checklist is empty.
import { orNothing } from '../core/disk/errors.ts';
import type { Desk } from '../core/preflight/desk.ts';
import { listOf, tableOf, type Table } from '../shared/verify/data.ts';

const LOOK_EVERY_MS = 5_000;

/** The part of OpenClaw's plugin API that is used. Older releases have only the second way to ask. */
export interface Waking {
  enqueueSystemEvent(text: string, options: Table): unknown;
  requestHeartbeat?(options: Table): unknown;
  requestHeartbeatNow?(options: Table): unknown;
}

interface Sleeper {
  readonly desk: Desk | undefined;
  agents(): string[];
}

export function agentIdsIn({ agents }: Table): string[] {
  const { list, entries } = tableOf(agents);
  const ids = [...listOf(list).map((agent) => String(tableOf(agent).id)), ...Object.keys(tableOf(entries))];
  return ids.length > 0 ? ids : ['main'];
}

function wakeIfDue(system: Waking, config: Table, sleeper: Sleeper): void {
  const [due, woken] = [listOf(sleeper.desk?.read('due.json').due), listOf(sleeper.desk?.read('woken.json').due)];
  if (due.every((each) => woken.includes(each))) return;
  const { mainKey } = tableOf(config.session);
  for (const agentId of sleeper.agents()) {
    const target = { agentId, sessionKey: `agent:${agentId}:${typeof mainKey === 'string' ? mainKey : 'main'}` };
    system.enqueueSystemEvent('Your steward has sent you a task, or an answer.', target);
    // Only a hook's wake gets past an empty checklist.
    (system.requestHeartbeat ?? system.requestHeartbeatNow)?.({
      ...target,
      source: 'hook',
      intent: 'immediate',
      reason: 'hook:steward',
    });
  }
  sleeper.desk?.note('woken.json', { due });
}

export function alarmClock(
  system: Waking | undefined,
  config: Table,
  sleepers: readonly Sleeper[],
): { id: string; start(): void; stop(): void } {
  let timer: NodeJS.Timeout | undefined;
  const look = (): void => sleepers.forEach((sleeper) => orNothing(() => system && wakeIfDue(system, config, sleeper)));
  return {
    id: 'steward-wake',
    start: () => void (timer = setInterval(look, LOOK_EVERY_MS).unref()),
    stop: () => clearInterval(timer),
  };
}
