// Steward's plugin, which runs inside OpenClaw. It only passes events to `steward hook openclaw` and returns the replies.
// This way no constraint can slow down or crash the gateway, and a new deployment needs no restart.
import type { Api } from './api.ts';
import { Gateway, type Setup } from './gateway.ts';
import { followPrompts } from './prompts.ts';
import { checkToolCalls } from './tool-calls.ts';
import { alarmClock } from './wake.ts';

export const openClawPlugin = (setup: Setup): { id: string; name: string; register(api: Api): void } => ({
  id: 'steward',
  name: 'Steward',
  register(api) {
    const gateway = new Gateway(api, setup);
    api.registerService?.(alarmClock(gateway));
    checkToolCalls(gateway);
    followPrompts(gateway);
  },
});
