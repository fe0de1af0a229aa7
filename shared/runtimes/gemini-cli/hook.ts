import { tableOf, type Table } from '../../base/table.ts';
import { callOn, stringOf, type Protocol } from '../common/connect/hook-protocol.ts';

/** A command that fails is no error to Gemini CLI. It only adds the exit code to the output, and that only if it is not 0. */
function geminiError({ tool_name: tool, tool_response: response }: Table): string | undefined {
  const { error, llmContent } = tableOf(response);
  const output = tool === 'run_shell_command' ? stringOf(llmContent) : undefined;
  return stringOf(tableOf(error).message) ?? (/^Exit Code: \d+$/m.test(output?.slice(-200) ?? '') ? output : undefined);
}

export const protocol: Protocol = {
  callIn: callOn('BeforeTool', 'AfterTool', geminiError),
  deny: (reason) => ({ decision: 'deny', reason }),
  // With nobody at a terminal, "ask" ends the run without a word, and a hook is not told which it is.
  ask: () => undefined,
  warn: (reason, { isAfter }) =>
    isAfter
      ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: reason } }
      : { systemMessage: reason },
};
