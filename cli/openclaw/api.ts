// The part of OpenClaw's plugin API that Steward uses. Older releases do not have the optional members.
import type { Table } from '../../shared/base/table.ts';

export interface Turn {
  readonly agentId?: string;
  readonly sessionKey?: string;
  readonly workspaceDir?: string;
  readonly trigger?: string;
  readonly toolCallId?: string;
  /** Who sent the message that began the turn. */
  readonly requester?: { readonly senderId?: string };
}

/** Older releases have only `requestHeartbeatNow`. */
export interface Waking {
  enqueueSystemEvent(text: string, options: Table): unknown;
  requestHeartbeat?(options: Table): unknown;
  requestHeartbeatNow?(options: Table): unknown;
}

export interface Service {
  readonly id: string;
  start(): void;
  stop(): void;
}

export interface Api {
  readonly config: Table;
  readonly pluginConfig?: Table;
  readonly logger: { warn(message: string): void };
  readonly runtime: {
    readonly version?: string;
    readonly agent?: { resolveAgentWorkspaceDir?(config: Table, agentId: string): string };
    readonly system?: Waking;
  };
  registerService?(service: Service): void;
  on(name: string, handler: (event: Table, turn: Turn) => unknown): void;
  registerAgentToolResultMiddleware?(
    handler: (event: { toolCallId: string; result: Table }) => unknown,
    options: Table,
  ): void;
}
