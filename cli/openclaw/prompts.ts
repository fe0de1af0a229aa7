// Adds Steward's text to a turn's prompt, and records a receipt for the prompt that is sent.
import type { UnknownRecord } from '../../shared/base/unknown-values.ts';
import { isPrivateTurn } from '../../shared/runtimes/openclaw/turn.ts';
import type { OpenClawTurn } from './api.ts';
import type { Gateway } from './gateway.ts';
import { compactedSessions, setBounded, turns } from './plugin-state.ts';
import { claimReasons, confirmReasons } from './reasons.ts';

/** Returns undefined only if no task needs the agent. */
async function getHeartbeatText(gateway: Gateway, workspace: string): Promise<string | undefined> {
  const { text } = (await gateway.tryCallHook(workspace, { event: 'heartbeat' })) ?? {};
  if (text === null) return undefined;
  const details =
    typeof text === 'string'
      ? text
      : 'Your task queue cannot be read. Run `steward heartbeat` for the cause, and tell your owner.';
  return `From Steward: this heartbeat is not idle, so do not answer it as if it were.\n${details}`;
}

export function registerPromptHandlers(gateway: Gateway): void {
  const { api } = gateway;

  /** Sends no messages and no history, so nothing from the conversation leaves the gateway. */
  const reportTurn = (
    event: string,
    workspace: string,
    turn: OpenClawTurn,
    extraFields: UnknownRecord = {},
  ): Promise<UnknownRecord | undefined> =>
    gateway.tryCallHook(workspace, {
      event,
      ...gateway.getTurnInfo({ ...turn, workspaceDir: turn.workspaceDir ?? workspace }),
      ...extraFields,
    });

  api.on('after_compaction', (_, { sessionKey }) => setBounded(compactedSessions, sessionKey, true));

  api.on('before_prompt_build', async (_, turn) => {
    setBounded(turns, turn.sessionKey, {
      workspaceDir: turn.workspaceDir,
      trigger: turn.trigger,
      startedAt: Date.now(),
    });
    const workspace = gateway.findWorkspace(turn);
    if (!workspace) return undefined;
    const sessionStart = {
      hook_event_name: 'SessionStart',
      source: 'compact',
      session_id: turn.sessionKey,
      isPrivate: isPrivateTurn(gateway.getTurnInfo(turn)),
    };
    const [approvedMemory, reminder, tasks] = await Promise.all([
      gateway.findSpool(workspace)?.has('approved.json')
        ? reportTurn('before_prompt_build', workspace, turn)
        : undefined,
      compactedSessions.delete(turn.sessionKey) ? gateway.tryCallHook(workspace, sessionStart) : undefined,
      turn.trigger === 'heartbeat' ? getHeartbeatText(gateway, workspace) : undefined,
    ]);
    const reasons = claimReasons(gateway, workspace, turn);
    const prependContext = [reminder?.prependContext, tasks, reasons]
      .filter((text) => typeof text === 'string')
      .join('\n\n');
    return { ...approvedMemory, ...(prependContext && { prependContext }) };
  });

  api.on('llm_input', async ({ systemPrompt, prompt }, turn) => {
    const [workspace, startedAt] = [gateway.findWorkspace(turn), turns.get(turn.sessionKey)?.startedAt ?? Date.now()];
    if (workspace) confirmReasons(gateway, workspace, turn, prompt);
    if (workspace && systemPrompt) await reportTurn('llm_input', workspace, turn, { systemPrompt, startedAt });
  });
}
