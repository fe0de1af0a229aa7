// Steward's plugin, which runs inside OpenClaw. It only passes events to `steward hook openclaw` and returns the replies.
// This way no constraint can slow down or crash the gateway, and a new deployment needs no restart.
import type { OpenClawApi } from './api.ts';
import { Gateway, type PluginSetup } from './gateway.ts';
import { registerPromptHandlers } from './prompts.ts';
import { registerToolCallHandlers } from './tool-calls.ts';
import { registerWakeService } from './wake.ts';

export const openClawPlugin = (setup: PluginSetup): { id: string; name: string; register(api: OpenClawApi): void } => ({
  id: 'steward',
  name: 'Steward',
  register(api) {
    const gateway = new Gateway(api, setup);
    registerWakeService(gateway);
    registerToolCallHandlers(gateway);
    registerPromptHandlers(gateway);
  },
});
