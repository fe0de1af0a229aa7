// Wakes an agent when it has a new task or an answer. OpenClaw's own heartbeat may be half an hour away, and is
// skipped while its checklist is empty.
import { orNothing } from '../../core/platform/disk/errors.ts';
import { listOf } from '../../shared/base/table.ts';
import type { Service } from './api.ts';
import type { Gateway } from './gateway.ts';

const LOOK_EVERY_MS = 5_000;

function wakeIfDue(gateway: Gateway, workspace: string): void {
  const [{ system }, desk] = [gateway.api.runtime, gateway.deskOf(workspace)];
  if (!system || !desk) return;
  const [due, woken] = [listOf(desk.read('due.json').due), new Set(listOf(desk.read('woken.json').due))];
  if (due.every((each) => woken.has(each))) return;
  for (const agentId of gateway.agentsIn(workspace)) {
    const target = { agentId, sessionKey: `agent:${agentId}:${gateway.mainKey}` };
    system.enqueueSystemEvent('Your steward has sent you a task, or an answer.', target);
    // With an empty checklist, OpenClaw runs a heartbeat only if its source is a hook.
    (system.requestHeartbeat ?? system.requestHeartbeatNow)?.({
      ...target,
      source: 'hook',
      intent: 'immediate',
      reason: 'hook:steward',
    });
  }
  desk.note('woken.json', { due });
}

export function alarmClock(gateway: Gateway): Service {
  let timer: NodeJS.Timeout | undefined;
  const look = (): void => gateway.workspaces.forEach((workspace) => orNothing(() => wakeIfDue(gateway, workspace)));
  return {
    id: 'steward-wake',
    start: () => void (timer = setInterval(look, LOOK_EVERY_MS).unref()),
    stop: () => clearInterval(timer),
  };
}
