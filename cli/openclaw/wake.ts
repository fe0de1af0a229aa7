// Wakes an agent when it has a new task or an answer. OpenClaw's next heartbeat may be half an hour away, and is
// skipped while HEARTBEAT.md is empty.
import { tryOrUndefined } from '../../core/platform/disk/errors.ts';
import { asArray } from '../../shared/base/unknown-values.ts';
import type { Gateway } from './gateway.ts';

const POLL_INTERVAL_MS = 5_000;

function wakeIfDue(gateway: Gateway, workspace: string): void {
  const [{ system }, spool] = [gateway.api.runtime, gateway.findSpool(workspace)];
  if (!system || !spool) return;
  const [due, alreadyWoken] = [asArray(spool.read('due.json').due), new Set(asArray(spool.read('woken.json').due))];
  if (due.every((each) => alreadyWoken.has(each))) return;
  for (const agentId of gateway.listAgents(workspace)) {
    const target = { agentId, sessionKey: `agent:${agentId}:${gateway.mainKey}` };
    system.enqueueSystemEvent('Your steward has sent you a task, or an answer.', target);
    // While HEARTBEAT.md is empty, OpenClaw runs a heartbeat only if its source is a hook.
    (system.requestHeartbeat ?? system.requestHeartbeatNow)?.({
      ...target,
      source: 'hook',
      intent: 'immediate',
      reason: 'hook:steward',
    });
  }
  spool.write('woken.json', { due });
}

export function registerWakeService(gateway: Gateway): void {
  let timer: NodeJS.Timeout | undefined;
  const poll = (): void =>
    gateway.workspaces.forEach((workspace) => tryOrUndefined(() => wakeIfDue(gateway, workspace)));
  gateway.api.registerService?.({
    id: 'steward-wake',
    start: () => void (timer = setInterval(poll, POLL_INTERVAL_MS).unref()),
    stop: () => clearInterval(timer),
  });
}
