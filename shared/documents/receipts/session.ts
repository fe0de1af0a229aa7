// Which kind of session a turn of OpenClaw's is in.
import { z } from 'zod';
import type { Session } from '../../runtimes/common/boot/boot.ts';

/** What the plugin tells of a turn. */
export const turnFactsSchema = z.object({
  sessionKey: z.string().default(''),
  trigger: z.string().optional(),
  /** The workspace as the runtime names it, which may be through a link. */
  workspaceDir: z.string(),
  /** From the config: the main session's name, whether groups are routed into it, and whether heartbeats load no file. */
  mainKey: z.string().default('main'),
  groupsShareMain: z.boolean().default(true),
  lightHeartbeats: z.boolean().default(true),
});
export type TurnFacts = z.infer<typeof turnFactsSchema>;

/** Undefined where it cannot be told. A session is private only if its key says so, never for want of a sign that it is not. */
export function sessionOf({ sessionKey, trigger, mainKey, groupsShareMain }: TurnFacts): Session | undefined {
  const parts =
    /^agent:[^:]+:(.+)$/.exec(sessionKey.toLowerCase())?.[1]?.split(':') ?? sessionKey.toLowerCase().split(':');
  const open = (['subagent', 'cron', 'group', 'channel'] as const).find((kind) => parts.includes(kind));
  if (open) return open;
  if (trigger === 'cron' || !sessionKey.startsWith('agent:')) return undefined;
  const isDirect = parts.slice(0, Math.min(3, parts.length - 1)).some((part) => part === 'direct' || part === 'dm');
  if (!isDirect && (parts[0] !== mainKey.toLowerCase() || groupsShareMain)) return undefined;
  return trigger === 'heartbeat' ? 'heartbeat' : isDirect ? 'direct' : 'main';
}

/** Whether it may be told private memory. A subagent may answer to a group, and a session that cannot be told may be one. */
export const isPrivate = (turn: TurnFacts): boolean =>
  ![undefined, 'group', 'channel', 'subagent'].includes(sessionOf(turn));
