import { preToolUseProtocol, type HookProtocol } from '../common/connect/hook-protocol.ts';

/** Codex treats "ask" as a failed hook, and runs the tool. */
export const protocol: HookProtocol = { ...preToolUseProtocol, ask: () => undefined };
