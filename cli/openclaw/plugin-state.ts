// What the plugin keeps from one event to the next.
import type { ReasonMessage } from '../../shared/sync/boot-block/reason-message.ts';

const MAX_ENTRIES = 1_000;

type Key = string | undefined;

const emptyState = {
  /** By session. */
  turns: new Map<Key, { workspaceDir: string | undefined; trigger: string | undefined; startedAt: number }>(),
  /** The sessions in which an approval request reached nobody. */
  unansweredSessions: new Map<Key, true>(),
  /** The warnings that the model has not seen yet, by tool call id. */
  warnings: new Map<Key, string>(),
  /** The sessions that were compacted since their last turn began. */
  compactedSessions: new Map<Key, true>(),
  /** The reasons for rejections that were added to each session's current turn. */
  claimedReasons: new Map<Key, ReasonMessage & { runId: string | undefined }>(),
};

/** Global, because OpenClaw loads a plugin several times in one process, and sends one tool call's events to different copies. */
const globals = globalThis as { stewardPluginState?: typeof emptyState };
export const { turns, unansweredSessions, warnings, compactedSessions, claimedReasons } =
  (globals.stewardPluginState ??= emptyState);

export function setBounded<Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_ENTRIES) map.delete(map.keys().next().value);
}
