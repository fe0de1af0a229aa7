import { preToolUseProtocol, type Protocol } from '../common/connect/hook-protocol.ts';

/** It takes "ask" for a failure of the hook, and runs the tool. */
export const protocol: Protocol = { ...preToolUseProtocol, ask: () => undefined };
