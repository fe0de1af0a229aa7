export const SESSION_KINDS = [
  'main',
  'direct',
  'group',
  'channel',
  'subagent',
  'cron',
  'heartbeat',
  'after-compaction',
] as const;
export type SessionKind = (typeof SESSION_KINDS)[number];

export const SESSION_LABELS: Record<SessionKind, string> = {
  main: 'Main session',
  direct: 'Direct message',
  group: 'Group chat',
  channel: 'Channel',
  subagent: 'Subagent',
  cron: 'Cron',
  heartbeat: 'Heartbeat',
  'after-compaction': 'After compaction',
};
