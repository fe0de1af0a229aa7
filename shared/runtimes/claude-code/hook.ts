import { preToolUseProtocol, type Protocol } from '../common/connect/hook-protocol.ts';

export const protocol: Protocol = preToolUseProtocol;
