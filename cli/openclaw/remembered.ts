// What the plugin keeps from one event to the next.

const MOST_REMEMBERED = 1_000;

interface Remembered {
  /** By session. */
  readonly turns: Map<string | undefined, { workspaceDir: string | undefined; startedAt: number }>;
  /** The sessions in which an approval request reached nobody. */
  readonly unanswered: Map<string | undefined, true>;
  /** By tool call. */
  readonly warnings: Map<string | undefined, string>;
  /** The sessions that were compacted since their last turn began. */
  readonly compacted: Map<string | undefined, true>;
}

/** Global, because OpenClaw loads a plugin several times in one process, and sends one tool call's events to different copies. */
const shared = globalThis as { stewardPlugin?: Remembered };
export const { turns, unanswered, warnings, compacted }: Remembered = (shared.stewardPlugin ??= {
  turns: new Map(),
  unanswered: new Map(),
  warnings: new Map(),
  compacted: new Map(),
});

export function remember<Value>(map: Map<string | undefined, Value>, key: string | undefined, value: Value): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > MOST_REMEMBERED) map.delete(map.keys().next().value);
}
