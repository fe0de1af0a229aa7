export const SESSIONS = [
  'main',
  'direct',
  'group',
  'channel',
  'subagent',
  'cron',
  'heartbeat',
  'after-compaction',
] as const;
export type Session = (typeof SESSIONS)[number];

export const SESSION_NAMES: Record<Session, string> = {
  main: 'Main session',
  direct: 'Direct message',
  group: 'Group chat',
  channel: 'Channel',
  subagent: 'Subagent',
  cron: 'Cron',
  heartbeat: 'Heartbeat',
  'after-compaction': 'After compaction',
};
