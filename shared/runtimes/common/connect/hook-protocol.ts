// Each runtime's own hook protocol. A reply in another's words lets the tool run.
import type { Table } from '../../../base/table.ts';

export interface Call {
  readonly tool: unknown;
  readonly input: unknown;
  /** The tool has run already, and the hook is only asked what to add to its result. */
  readonly isAfter?: boolean;
  /** What the tool said, if it has failed. */
  readonly error?: string | undefined;
}

export interface Question {
  /** The strongest rule's, and the action, for a person. */
  readonly title: string;
  readonly action: string;
  /** All that the model is told if no answer comes. */
  readonly reason: string;
}

export interface Protocol {
  /** Undefined for an event that is no tool call. */
  callIn(event: Table): Call | undefined;
  deny(reason: string): Table;
  /** Undefined where the runtime cannot put the question to a person. */
  ask(question: Question, event: Table): Table | undefined;
  /** Undefined where nothing reaches the model but by stopping the tool. */
  warn(reason: string, call: Call): Table | undefined;
  /** The reply that puts a text before the model after a compaction, where the runtime tells of one. */
  handBack?(text: string): Table;
}

export const callOn =
  (before: string, after?: string, errorIn?: (event: Table) => string | undefined): Protocol['callIn'] =>
  (event) => {
    const { hook_event_name: name = before, tool_name: tool, tool_input: input } = event;
    if (name === before) return { tool, input };
    return name === after ? { tool, input, isAfter: true, error: errorIn?.(event) } : undefined;
  };

export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const preToolUse = (fields: Table): Table => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

/** The protocol that Claude Code defined, which Codex follows too. */
export const preToolUseProtocol: Protocol = {
  callIn: callOn('PreToolUse', 'PostToolUseFailure', (event) =>
    event.is_interrupt ? undefined : stringOf(event.error),
  ),
  deny: (reason) => preToolUse({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  ask: ({ reason }) => preToolUse({ permissionDecision: 'ask', permissionDecisionReason: reason }),
  // With no decision, the user's own permissions still hold.
  warn: (reason, { isAfter }) => (isAfter ? undefined : preToolUse({ additionalContext: reason })),
  handBack: (text) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }),
};
