// Determines the session kind of an OpenClaw turn.
import { z } from 'zod';
import type { SessionKind } from '../../base/sessions.ts';

/** What the plugin reports about a turn. */
export const openClawTurnInfoSchema = z.object({
  sessionKey: z.string().default(''),
  trigger: z.string().optional(),
  /** The runtime's path for the workspace, which may go through a link. */
  workspaceDir: z.string(),
  /** From the config: the main session's name, whether groups are routed into it, and whether heartbeats load no file. */
  mainKey: z.string().default('main'),
  groupsShareMain: z.boolean().default(true),
  lightHeartbeats: z.boolean().default(true),
});
export type OpenClawTurnInfo = z.infer<typeof openClawTurnInfoSchema>;

/** Undefined if the kind is not certain. A private kind is returned only if the session's key proves it. */
export function getTurnSession({
  sessionKey,
  trigger,
  mainKey,
  groupsShareMain,
}: OpenClawTurnInfo): SessionKind | undefined {
  const parts =
    /^agent:[^:]+:(.+)$/.exec(sessionKey.toLowerCase())?.[1]?.split(':') ?? sessionKey.toLowerCase().split(':');
  const kindInKey = (['subagent', 'cron', 'group', 'channel'] as const).find((kind) => parts.includes(kind));
  if (kindInKey) return kindInKey;
  if (trigger === 'cron' || !sessionKey.startsWith('agent:')) return undefined;
  const isDirect = parts.slice(0, Math.min(3, parts.length - 1)).some((part) => part === 'direct' || part === 'dm');
  if (!isDirect && (parts[0] !== mainKey.toLowerCase() || groupsShareMain)) return undefined;
  return trigger === 'heartbeat' ? 'heartbeat' : isDirect ? 'direct' : 'main';
}

/** Whether the session may get private memory. A subagent may reply to a group, and an unknown session may be a group. */
export const isPrivateTurn = (turn: OpenClawTurnInfo): boolean =>
  ![undefined, 'group', 'channel', 'subagent'].includes(getTurnSession(turn));

/** Whether one person is talking to the agent in private. A scheduled turn may report to a channel, and nobody continues it. */
export const isPrivateConversation = (turn: OpenClawTurnInfo): boolean =>
  (turn.trigger ?? 'user') === 'user' && isPrivateTurn(turn) && getTurnSession(turn) !== 'cron';
