// Adds Steward's text to a turn's prompt, and records a receipt for the prompt that is sent.
import type { Table } from '../../shared/base/table.ts';
import { isPrivate } from '../../shared/documents/receipts/session.ts';
import type { Turn } from './api.ts';
import type { Gateway } from './gateway.ts';
import { compacted, remember, turns } from './remembered.ts';

/** Returns undefined only if no task needs the agent. */
async function tasksFor(gateway: Gateway, workspace: string): Promise<string | undefined> {
  const { text } = (await gateway.tell(workspace, { event: 'heartbeat' })) ?? {};
  if (text === null) return undefined;
  const news =
    typeof text === 'string'
      ? text
      : 'Your task queue cannot be read. Run `steward heartbeat` for the cause, and tell your owner.';
  return `From Steward: this heartbeat is not idle, so do not answer it as if it were.\n${news}`;
}

export function followPrompts(gateway: Gateway): void {
  const { api } = gateway;

  /** Sends no messages and no history, so nothing from the conversation leaves the gateway. */
  const tellOfTurn = (event: string, workspace: string, turn: Turn, more: Table = {}): Promise<Table | undefined> =>
    gateway.tell(workspace, {
      event,
      ...gateway.factsOf({ ...turn, workspaceDir: turn.workspaceDir ?? workspace }),
      ...more,
    });

  api.on('after_compaction', (_, { sessionKey }) => remember(compacted, sessionKey, true));

  api.on('before_prompt_build', async (_, turn) => {
    remember(turns, turn.sessionKey, { workspaceDir: turn.workspaceDir, startedAt: Date.now() });
    const workspace = gateway.workspaceOf(turn);
    if (!workspace) return undefined;
    const start = {
      hook_event_name: 'SessionStart',
      source: 'compact',
      session_id: turn.sessionKey,
      isPrivate: isPrivate(gateway.factsOf(turn)),
    };
    const [supplied, handedBack, tasks] = await Promise.all([
      gateway.deskOf(workspace)?.has('approved.json') ? tellOfTurn('before_prompt_build', workspace, turn) : undefined,
      compacted.delete(turn.sessionKey) ? gateway.tell(workspace, start) : undefined,
      turn.trigger === 'heartbeat' ? tasksFor(gateway, workspace) : undefined,
    ]);
    const prependContext = [handedBack?.prependContext, tasks].filter((text) => typeof text === 'string').join('\n\n');
    return { ...supplied, ...(prependContext && { prependContext }) };
  });

  api.on('llm_input', async ({ systemPrompt }, turn) => {
    const [workspace, startedAt] = [gateway.workspaceOf(turn), turns.get(turn.sessionKey)?.startedAt ?? Date.now()];
    if (workspace && systemPrompt) await tellOfTurn('llm_input', workspace, turn, { systemPrompt, startedAt });
  });
}
