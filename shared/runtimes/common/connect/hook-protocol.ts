// Each runtime has its own hook protocol. If the hook replies in the wrong format, the runtime lets the tool run.
import type { UnknownRecord } from '../../../base/unknown-values.ts';

export interface HookCall {
  readonly tool: unknown;
  readonly input: unknown;
  /** The tool has already run. The hook can only add to its result. */
  readonly isAfter?: boolean;
  /** The tool's error message, if it failed. */
  readonly error?: string | undefined;
}

interface ApprovalQuestion {
  /** The title of the strictest constraint that matched, and the action. Both are shown to a person. */
  readonly title: string;
  readonly action: string;
  /** The message for the model if nobody answers. */
  readonly reason: string;
}

export interface HookProtocol {
  /** Undefined if the event is not a tool call. */
  parseCall(event: UnknownRecord): HookCall | undefined;
  deny(reason: string): UnknownRecord;
  /** Undefined if the runtime cannot ask a person. */
  ask(question: ApprovalQuestion, event: UnknownRecord): UnknownRecord | undefined;
  /** Undefined if the runtime cannot pass a message to the model without stopping the tool. */
  warn(reason: string, call: HookCall): UnknownRecord | undefined;
  /** The reply that gives the model a text when a session starts, or after a compaction. Absent if the runtime reports neither. */
  addContext?(text: string): UnknownRecord;
  /** Whether only the agent's owner reads this event's session. Absent if the runtime does not say. */
  isPrivateSession?(event: UnknownRecord): boolean;
}

export const createCallParser =
  (before: string, after?: string, toError?: (event: UnknownRecord) => string | undefined): HookProtocol['parseCall'] =>
  (event) => {
    const { hook_event_name: name = before, tool_name: tool, tool_input: input } = event;
    if (name === before) return { tool, input };
    return name === after ? { tool, input, isAfter: true, error: toError?.(event) } : undefined;
  };

export const asString = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const createPreToolUseReply = (fields: UnknownRecord): UnknownRecord => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields },
});

/** The protocol that Claude Code defined, which Codex follows too. */
export const preToolUseProtocol: HookProtocol = {
  parseCall: createCallParser('PreToolUse', 'PostToolUseFailure', (event) =>
    event.is_interrupt ? undefined : asString(event.error),
  ),
  deny: (reason) => createPreToolUseReply({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  ask: ({ reason }) => createPreToolUseReply({ permissionDecision: 'ask', permissionDecisionReason: reason }),
  // The reply has no decision, so the user's own permissions still apply.
  warn: (reason, { isAfter }) => (isAfter ? undefined : createPreToolUseReply({ additionalContext: reason })),
  // Only a subagent's events have an `agent_id`.
  isPrivateSession: (event) => !event.agent_id,
  addContext: (text) => ({
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text },
  }),
};
