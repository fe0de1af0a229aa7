import { createCallParser, type HookProtocol } from '../common/connect/hook-protocol.ts';

export const protocol: HookProtocol = {
  parseCall: createCallParser('pre_tool_call'),
  deny: (message) => ({ action: 'block', message }),
  ask: () => undefined,
  warn: () => undefined,
};
