// Gives the agent the reasons for the steward's rejections, in a conversation with one person.
import { ReasonQueue } from '../../core/agent/hook/reason-queue.ts';
import { isPrivateConversation } from '../../shared/runtimes/openclaw/turn.ts';
import type { OpenClawTurn } from './api.ts';
import type { Gateway } from './gateway.ts';
import { claimedReasons, setBounded } from './plugin-state.ts';

function openQueue(gateway: Gateway, workspace: string): ReasonQueue | undefined {
  const spool = gateway.findSpool(workspace);
  return spool && new ReasonQueue(spool, new Date());
}

/** OpenClaw builds the prompt again when it retries a run, and the retry gets the same text. */
export function claimReasons(gateway: Gateway, workspace: string, turn: OpenClawTurn): string | undefined {
  const { sessionKey, runId } = turn;
  const claimed = claimedReasons.get(sessionKey);
  if (runId !== undefined && claimed?.runId === runId) return claimed.text;
  claimedReasons.delete(sessionKey);
  if (!isPrivateConversation(gateway.getTurnInfo(turn))) return undefined;
  const message = openQueue(gateway, workspace)?.claim('session');
  if (message) setBounded(claimedReasons, sessionKey, { ...message, runId });
  return message?.text;
}

/** The reasons count as delivered only if they are in the prompt that OpenClaw sends. */
export function confirmReasons(gateway: Gateway, workspace: string, turn: OpenClawTurn, prompt: unknown): void {
  const claimed = claimedReasons.get(turn.sessionKey);
  if (claimed && typeof prompt === 'string' && prompt.includes(claimed.text))
    openQueue(gateway, workspace)?.confirm(claimed.ids, 'session');
}
