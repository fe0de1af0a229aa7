import { asRecord, type UnknownRecord } from '../../base/unknown-values.ts';
import { asString, createCallParser, type HookProtocol } from '../common/connect/hook-protocol.ts';

/** Gemini CLI does not report a failed command as an error. It only adds the exit code to the output, unless that is 0. */
function getToolError({ tool_name: tool, tool_response: response }: UnknownRecord): string | undefined {
  const { error, llmContent } = asRecord(response);
  const output = tool === 'run_shell_command' ? asString(llmContent) : undefined;
  return (
    asString(asRecord(error).message) ?? (/^Exit Code: \d+$/m.test(output?.slice(-200) ?? '') ? output : undefined)
  );
}

export const protocol: HookProtocol = {
  parseCall: createCallParser('BeforeTool', 'AfterTool', getToolError),
  deny: (reason) => ({ decision: 'deny', reason }),
  // In a non-interactive run, "ask" silently ends the run. The hook cannot tell whether the run is interactive.
  ask: () => undefined,
  warn: (reason, { isAfter }) =>
    isAfter
      ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: reason } }
      : { systemMessage: reason },
};
