import { asRecord } from '../../base/unknown-values.ts';
import { asString, type HookProtocol } from '../common/connect/hook-protocol.ts';

/** Steward's plugin passes OpenClaw's event on unchanged, and returns the reply to OpenClaw. */
export const protocol: HookProtocol = {
  parseCall: ({ toolName, tool_name: tool = toolName, params, tool_input: input = params, toolKind, error }) => ({
    tool,
    isAfter: error !== undefined,
    error: asString(error),
    // This tool's "command" is JavaScript. Each tool that the script calls is checked separately.
    input: toolKind === 'code_mode_exec' ? Object.values(asRecord(input)) : input,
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
  isPrivateSession: ({ isConversation }) => isConversation === true,
  addContext: (prependContext) => ({ prependContext }),
};
