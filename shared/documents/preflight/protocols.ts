// Each runtime's own hook protocol. A reply in another's words lets the tool run.
import { tableOf, type Table } from '../../base/table.ts';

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

const callOn =
  (before: string, after?: string, errorIn?: (event: Table) => string | undefined): Protocol['callIn'] =>
  (event) => {
    const { hook_event_name: name = before, tool_name: tool, tool_input: input } = event;
    if (name === before) return { tool, input };
    return name === after ? { tool, input, isAfter: true, error: errorIn?.(event) } : undefined;
  };

const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

const preToolUse = (fields: Table): Table => ({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } });

const claudeCode: Protocol = {
  callIn: callOn('PreToolUse', 'PostToolUseFailure', (event) => (event.is_interrupt ? undefined : textOf(event.error))),
  deny: (reason) => preToolUse({ permissionDecision: 'deny', permissionDecisionReason: reason }),
  ask: ({ reason }) => preToolUse({ permissionDecision: 'ask', permissionDecisionReason: reason }),
  // With no decision, the user's own permissions still hold.
  warn: (reason, { isAfter }) => (isAfter ? undefined : preToolUse({ additionalContext: reason })),
  handBack: (text) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }),
};

/** It takes "ask" for a failure of the hook, and runs the tool. */
const codex: Protocol = { ...claudeCode, ask: () => undefined };

/** A command that fails is no error to Gemini CLI. It only adds the exit code to the output, and that only if it is not 0. */
function geminiError({ tool_name: tool, tool_response: response }: Table): string | undefined {
  const { error, llmContent } = tableOf(response);
  const output = tool === 'run_shell_command' ? textOf(llmContent) : undefined;
  return textOf(tableOf(error).message) ?? (/^Exit Code: \d+$/m.test(output?.slice(-200) ?? '') ? output : undefined);
}

const geminiCli: Protocol = {
  callIn: callOn('BeforeTool', 'AfterTool', geminiError),
  deny: (reason) => ({ decision: 'deny', reason }),
  // With nobody at a terminal, "ask" ends the run without a word, and a hook is not told which it is.
  ask: () => undefined,
  warn: (reason, { isAfter }) =>
    isAfter
      ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: reason } }
      : { systemMessage: reason },
};

const hermes: Protocol = {
  callIn: callOn('pre_tool_call'),
  deny: (message) => ({ action: 'block', message }),
  ask: () => undefined,
  warn: () => undefined,
};

/** Steward's plugin sends the event as OpenClaw gave it, and hands the reply back. */
const openClaw: Protocol = {
  callIn: ({ toolName, tool_name: tool = toolName, params, tool_input: input = params, toolKind, error }) => ({
    tool,
    isAfter: error !== undefined,
    error: textOf(error),
    // That tool's "command" is JavaScript, and each tool that it calls is checked by itself.
    input: toolKind === 'code_mode_exec' ? Object.values(tableOf(input)) : input,
  }),
  deny: (blockReason) => ({ block: true, blockReason }),
  ask: ({ title, action, reason }, { canAsk }) =>
    canAsk === true
      ? {
          requireApproval: {
            title: title.slice(0, 80),
            description: action.slice(0, 256),
            severity: 'warning',
            allowedDecisions: ['allow-once', 'deny'],
            timeoutReason: reason,
          },
        }
      : undefined,
  warn: (warning) => ({ warning }),
  handBack: (prependContext) => ({ prependContext }),
};

export const PROTOCOLS: ReadonlyMap<string, Protocol> = new Map([
  ['openclaw', openClaw],
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini-cli', geminiCli],
  ['hermes', hermes],
]);
