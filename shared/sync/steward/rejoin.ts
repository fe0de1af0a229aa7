// If a machine has not reported since the fleet's key or remote changed, its last report may be out of date.
import { shortHash } from '../../base/text/hash.ts';

/** What has changed since the machine's last report, so that the machine has to join again. */
export type RejoinReason = 'key' | 'remote';

/** Hashes the fleet's key and the remote that a machine syncs with, so that its report contains no address. */
export const hashJoinSettings = (stewardKey: string, remote: string): Record<RejoinReason, string> => ({
  key: shortHash(stewardKey),
  remote: shortHash(remote),
});

export const REJOIN_REASON_LABELS: Record<RejoinReason, string> = {
  key: 'Its machine has not reported since the fleet’s key was replaced',
  remote: 'Its machine has not reported since the remote was changed',
};

export const getRejoinHint = (agent: string): string =>
  `Run \`steward invite ${agent}\`, then run the command that it prints on the agent’s machine. Then deploy.`;
