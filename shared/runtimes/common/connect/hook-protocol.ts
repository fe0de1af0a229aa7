// Each runtime has its own hook protocol. If a reply is in the wrong one, the runtime lets the tool run.
import type { Table } from '../../../base/table.ts';

export interface Call {
  readonly tool: unknown;
  readonly input: unknown;
  /** The tool has already run. The hook can only add to its result. */
  readonly isAfter?: boolean;
  /** The tool's error message, if it failed. */
  readonly error?: string | undefined;
}

export interface Question {
  /** The title of the strongest rule, and the action. Both are shown to a person. */
  readonly title: string;
  readonly action: string;
  /** The message for the model if nobody answers. */
  readonly reason: string;
}

export interface Protocol {
  /** Undefined if the event is not a tool call. */
  callIn(event: Table): Call | undefined;
  deny(reason: string): Table;
  /** Undefined if the runtime cannot ask a person. */
  ask(question: Question, event: Table): Table | undefined;
  /** Undefined if the runtime cannot pass a message to the model without stopping the tool. */
  warn(reason: string, call: Call): Table | undefined;
  /** The reply that gives the model a text after a compaction. Absent if the runtime does not report compactions. */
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
  // The reply has no decision, so the user's own permissions still apply.
  warn: (reason, { isAfter }) => (isAfter ? undefined : preToolUse({ additionalContext: reason })),
  handBack: (text) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }),
};
