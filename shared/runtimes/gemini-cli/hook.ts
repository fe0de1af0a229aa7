import { tableOf, type Table } from '../../base/table.ts';
import { callOn, stringOf, type Protocol } from '../common/connect/hook-protocol.ts';

/** Gemini CLI does not report a failed command as an error. It only adds the exit code to the output, unless that is 0. */
function geminiError({ tool_name: tool, tool_response: response }: Table): string | undefined {
  const { error, llmContent } = tableOf(response);
  const output = tool === 'run_shell_command' ? stringOf(llmContent) : undefined;
  return stringOf(tableOf(error).message) ?? (/^Exit Code: \d+$/m.test(output?.slice(-200) ?? '') ? output : undefined);
}

export const protocol: Protocol = {
  callIn: callOn('BeforeTool', 'AfterTool', geminiError),
  deny: (reason) => ({ decision: 'deny', reason }),
  // In a non-interactive run, "ask" silently ends the run. The hook cannot tell whether the run is interactive.
  ask: () => undefined,
  warn: (reason, { isAfter }) =>
    isAfter
      ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: reason } }
      : { systemMessage: reason },
};
