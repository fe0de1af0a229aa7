import { preToolUseProtocol, type HookProtocol } from '../common/connect/hook-protocol.ts';

export const protocol: HookProtocol = preToolUseProtocol;
