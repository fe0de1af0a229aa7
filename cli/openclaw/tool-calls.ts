// Checks each tool call, and passes any warning on to the model.
import { replyToFailure } from '../../core/agent/hook/hook.ts';
import { orNothing } from '../../core/platform/disk/errors.ts';
import { sure } from '../../shared/base/errors.ts';
import { listOf, tableOf, type Table } from '../../shared/base/table.ts';
import { PROTOCOLS } from '../../shared/runtimes/hooks.ts';
import { isOwnTool } from '../../shared/documents/preflight/tools.ts';
import { isPrivate } from '../../shared/documents/receipts/session.ts';
import { isAtLeast } from '../../shared/runtimes/openclaw/releases.ts';
import type { Gateway } from './gateway.ts';
import { remember, unanswered, warnings } from './remembered.ts';

/** The oldest release in which `requireApproval` is known to hold a tool call. A release without it would run the tool. */
const ASKS_FROM = '2026.9.6';

function withWarning(toolCallId: string, result: Table): Table {
  const text = warnings.get(toolCallId);
  warnings.delete(toolCallId);
  return { ...result, content: [...listOf(result.content), { type: 'text', text }] };
}

/** OpenClaw does not report a non-zero exit code as an error. */
function failureIn(result: unknown): string | undefined {
  const { exitCode, aggregated: output } = tableOf(tableOf(result).details);
  if (typeof exitCode !== 'number' || exitCode === 0) return undefined;
  return `Exit code ${exitCode}\n${typeof output === 'string' ? output.slice(0, 8_000) : ''}`.trim();
}

/** The workspace whose MCP server has this tool. */
function ownerOf({ mcp }: Table, tool: string): unknown {
  const args = listOf(tableOf(tableOf(tableOf(mcp).servers)[tool.split('__', 1).join('')]).args);
  return isOwnTool(tool) && args.includes('--workspace') ? args[args.indexOf('--workspace') + 1] : undefined;
}

export function checkToolCalls(gateway: Gateway): void {
  const { api } = gateway;
  const knowsHowToAsk = orNothing(() => isAtLeast(api.runtime.version ?? '', ASKS_FROM)) ?? false;

  api.on('before_tool_call', async ({ toolName, toolKind, params, toolCallId }, turn) => {
    const [workspace, owner] = [gateway.workspaceOf(turn), ownerOf(api.config, String(toolName))];
    if (owner !== undefined && owner !== workspace)
      return {
        block: true,
        blockReason: 'That is another agent’s memory. Use the Steward tools that bear your own name, if you have them.',
      };
    if (!workspace) return undefined;
    // If an approval request reaches nobody, the model is not told which constraint applied, or how to get approval.
    const canAsk = knowsHowToAsk && turn.requester?.senderId !== undefined && !unanswered.has(turn.sessionKey);
    const { warning, requireApproval, ...reply } = await gateway
      .callHook(workspace, {
        toolName,
        toolKind,
        params,
        canAsk,
        session_id: turn.sessionKey,
      })
      .catch((error: unknown): Table => {
        const hook = {
          protocol: sure(PROTOCOLS.get('openclaw')),
          desk: gateway.deskOf(workspace),
          now: new Date(),
        };
        return replyToFailure(error, hook).reply ?? {};
      });
    if (typeof warning === 'string')
      remember(warnings, typeof toolCallId === 'string' ? toolCallId : turn.toolCallId, warning);
    if (owner !== undefined && !isPrivate(gateway.factsOf(turn)))
      return { ...reply, params: { ...tableOf(params), session: 'group' } };
    if (!requireApproval) return reply;
    const onResolution = (decision: string): void => {
      if (decision === 'cancelled') remember(unanswered, turn.sessionKey, true);
    };
    return { requireApproval: { ...tableOf(requireApproval), onResolution } };
  });

  api.on('after_tool_call', async ({ toolName, params, result, error = failureIn(result) }, turn) => {
    const workspace = error ? gateway.workspaceOf(turn) : undefined;
    if (workspace) await gateway.tell(workspace, { toolName, params, error, session_id: turn.sessionKey });
  });

  // Middleware runs only under the gateway. It is limited to tools with small results, because OpenClaw discards a large
  // result that passes through middleware.
  api.registerAgentToolResultMiddleware?.(
    ({ toolCallId, result }) => (warnings.has(toolCallId) ? { result: withWarning(toolCallId, result) } : undefined),
    { runtimes: ['openclaw'], matcher: ['exec', 'write', 'edit', 'apply_patch'] },
  );

  // In all other cases the warning goes into the session's history, where the model reads it on its next turn.
  api.on('tool_result_persist', ({ toolCallId, message }) =>
    warnings.has(String(toolCallId)) ? { message: withWarning(String(toolCallId), tableOf(message)) } : undefined,
  );
}
