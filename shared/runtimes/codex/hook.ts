import { preToolUseProtocol, type Protocol } from '../common/connect/hook-protocol.ts';

/** Codex treats "ask" as a failed hook, and runs the tool. */
export const protocol: Protocol = { ...preToolUseProtocol, ask: () => undefined };
