// Checks each tool call, and passes any warning on to the model.
import { handleCheckFailure } from '../../core/agent/hook/hook.ts';
import { tryOrUndefined } from '../../core/platform/disk/errors.ts';
import { assertDefined } from '../../shared/base/errors.ts';
import { asArray, asRecord, type UnknownRecord } from '../../shared/base/unknown-values.ts';
import { isStewardTool } from '../../shared/documents/preflight/tools.ts';
import { HOOK_PROTOCOLS } from '../../shared/runtimes/hooks.ts';
import { isVersionAtLeast } from '../../shared/runtimes/openclaw/releases.ts';
import { isPrivateConversation, isPrivateTurn } from '../../shared/runtimes/openclaw/turn.ts';
import type { Gateway } from './gateway.ts';
import { setBounded, turns, unansweredSessions, warnings } from './plugin-state.ts';

/** The oldest release in which `requireApproval` is known to pause a tool call. A release without it would run the tool. */
const MIN_APPROVAL_VERSION = '2026.9.6';

function withWarning(toolCallId: string, result: UnknownRecord): UnknownRecord {
  const text = warnings.get(toolCallId);
  warnings.delete(toolCallId);
  return { ...result, content: [...asArray(result.content), { type: 'text', text }] };
}

/** OpenClaw does not report a non-zero exit code as an error. */
function describeCommandFailure(result: unknown): string | undefined {
  const { exitCode, aggregated: output } = asRecord(asRecord(result).details);
  if (typeof exitCode !== 'number' || exitCode === 0) return undefined;
  return `Exit code ${exitCode}\n${typeof output === 'string' ? output.slice(0, 8_000) : ''}`.trim();
}

/** The workspace whose MCP server has this tool. */
function findToolWorkspace({ mcp }: UnknownRecord, tool: string): unknown {
  const args = asArray(asRecord(asRecord(asRecord(mcp).servers)[tool.split('__', 1).join('')]).args);
  return isStewardTool(tool) && args.includes('--workspace') ? args[args.indexOf('--workspace') + 1] : undefined;
}

export function registerToolCallHandlers(gateway: Gateway): void {
  const { api } = gateway;
  const supportsApproval =
    tryOrUndefined(() => isVersionAtLeast(api.runtime.version ?? '', MIN_APPROVAL_VERSION)) ?? false;

  api.on('before_tool_call', async ({ toolName, toolKind, params, toolCallId }, turn) => {
    const [workspace, toolWorkspace] = [gateway.findWorkspace(turn), findToolWorkspace(api.config, String(toolName))];
    if (toolWorkspace !== undefined && toolWorkspace !== workspace)
      return {
        block: true,
        blockReason: 'That is another agent’s memory. Use the Steward tools that have your own name, if there are any.',
      };
    if (!workspace) return undefined;
    // If an approval request reaches nobody, the model is not told which constraint applied, or how to get approval.
    const canAsk =
      supportsApproval && turn.requester?.senderId !== undefined && !unansweredSessions.has(turn.sessionKey);
    const isConversation = isPrivateConversation(
      gateway.getTurnInfo({ ...turn, trigger: turns.get(turn.sessionKey)?.trigger }),
    );
    const { warning, requireApproval, ...reply } = await gateway
      .callHook(workspace, { toolName, toolKind, params, canAsk, isConversation, session_id: turn.sessionKey })
      .catch((error: unknown): UnknownRecord => {
        const hook = {
          protocol: assertDefined(HOOK_PROTOCOLS.get('openclaw')),
          spool: gateway.findSpool(workspace),
          now: new Date(),
        };
        return handleCheckFailure(error, hook).reply ?? {};
      });
    if (typeof warning === 'string')
      setBounded(warnings, typeof toolCallId === 'string' ? toolCallId : turn.toolCallId, warning);
    if (toolWorkspace !== undefined && !isPrivateTurn(gateway.getTurnInfo(turn)))
      return { ...reply, params: { ...asRecord(params), session: 'group' } };
    if (!requireApproval) return reply;
    const onResolution = (decision: string): void => {
      if (decision === 'cancelled') setBounded(unansweredSessions, turn.sessionKey, true);
    };
    return { requireApproval: { ...asRecord(requireApproval), onResolution } };
  });

  api.on('after_tool_call', async ({ toolName, params, result, error = describeCommandFailure(result) }, turn) => {
    const workspace = error ? gateway.findWorkspace(turn) : undefined;
    if (workspace) await gateway.tryCallHook(workspace, { toolName, params, error, session_id: turn.sessionKey });
  });

  // Middleware runs only under the gateway. It is limited to tools with small results, because OpenClaw discards a large
  // result that passes through middleware.
  api.registerAgentToolResultMiddleware?.(
    ({ toolCallId, result }) => (warnings.has(toolCallId) ? { result: withWarning(toolCallId, result) } : undefined),
    { runtimes: ['openclaw'], matcher: ['exec', 'write', 'edit', 'apply_patch'] },
  );

  // In all other cases the warning goes into the session's history, where the model reads it on its next turn.
  api.on('tool_result_persist', ({ toolCallId, message }) =>
    warnings.has(String(toolCallId)) ? { message: withWarning(String(toolCallId), asRecord(message)) } : undefined,
  );
}
