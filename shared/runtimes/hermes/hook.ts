import { callOn, type Protocol } from '../common/connect/hook-protocol.ts';

export const protocol: Protocol = {
  callIn: callOn('pre_tool_call'),
  deny: (message) => ({ action: 'block', message }),
  ask: () => undefined,
  warn: () => undefined,
};
