// What the plugin keeps from one event to the next.

const MAX_ENTRIES = 1_000;

interface PluginState {
  /** By session. */
  readonly turns: Map<string | undefined, { workspaceDir: string | undefined; startedAt: number }>;
  /** The sessions in which an approval request reached nobody. */
  readonly unansweredSessions: Map<string | undefined, true>;
  /** The warnings that the model has not seen yet, by tool call id. */
  readonly warnings: Map<string | undefined, string>;
  /** The sessions that were compacted since their last turn began. */
  readonly compactedSessions: Map<string | undefined, true>;
}

/** Global, because OpenClaw loads a plugin several times in one process, and sends one tool call's events to different copies. */
const globals = globalThis as { stewardPluginState?: PluginState };
export const { turns, unansweredSessions, warnings, compactedSessions }: PluginState = (globals.stewardPluginState ??= {
  turns: new Map(),
  unansweredSessions: new Map(),
  warnings: new Map(),
  compactedSessions: new Map(),
});

export function setBounded<Value>(map: Map<string | undefined, Value>, key: string | undefined, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MAX_ENTRIES) map.delete(map.keys().next().value);
}
