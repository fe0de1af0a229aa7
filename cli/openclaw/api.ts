// The part of OpenClaw's plugin API that Steward uses. Older releases do not have the optional members.
import type { UnknownRecord } from '../../shared/base/unknown-values.ts';

export interface OpenClawTurn {
  readonly agentId?: string;
  readonly sessionKey?: string;
  readonly workspaceDir?: string;
  readonly runId?: string;
  readonly trigger?: string;
  readonly toolCallId?: string;
  /** Who sent the message that began the turn. */
  readonly requester?: { readonly senderId?: string };
}

/** Older releases have only `requestHeartbeatNow`. */
interface OpenClawSystem {
  enqueueSystemEvent(text: string, options: UnknownRecord): unknown;
  requestHeartbeat?(options: UnknownRecord): unknown;
  requestHeartbeatNow?(options: UnknownRecord): unknown;
}

export interface OpenClawApi {
  readonly config: UnknownRecord;
  readonly pluginConfig?: UnknownRecord;
  readonly logger: { warn(message: string): void };
  readonly runtime: {
    readonly version?: string;
    readonly agent?: { resolveAgentWorkspaceDir?(config: UnknownRecord, agentId: string): string };
    readonly system?: OpenClawSystem;
  };
  registerService?(service: { readonly id: string; start(): void; stop(): void }): void;
  on(name: string, handler: (event: UnknownRecord, turn: OpenClawTurn) => unknown): void;
  registerAgentToolResultMiddleware?(
    handler: (event: { toolCallId: string; result: UnknownRecord }) => unknown,
    options: UnknownRecord,
  ): void;
}
