// An alert is something that needs the steward's attention. Alerts are computed from the fleet each time, so they clear automatically.
import { shortHash } from '../../base/text/hash.ts';
import { EVAL_RANKS, type EvalRank } from '../../documents/evals/eval.ts';

/** In order of urgency. */
const ALERT_KINDS = [
  'unsigned-edits',
  'secret',
  'sync-failed',
  'damaged-record',
  'unheard',
  'new-machine',
  'ledger',
  'eval-failed',
  'silent',
  'wipe',
  'pin-cut',
  'pin-changed',
  'pin-unknown',
  'constraint',
  'runtime',
  'delivery',
  'not-picked-up',
  'task-file',
  'task-stalled',
  'cron',
  'loop',
  'question',
  'task-claimed',
  'task-owner',
  'eval-overdue',
  'backlog',
  'cost',
  'latency',
  'clock',
  'status-broken',
  'new-version',
  'inbox-left',
  'not-synced',
  'set-aside',
  'evals-not-allowed',
  'not-joined',
] as const;
export type AlertKind = (typeof ALERT_KINDS)[number];

/** The step that clears an alert, or that leads to the fix. */
export type AlertAction =
  | {
      readonly kind:
        | 'trust'
        | 'retry'
        | 'invite'
        | 'remote'
        | 'key'
        | 'compare'
        | 'boot'
        | 'pushed'
        | 'doctor'
        | 'connect'
        | 'deploy'
        | 'ledger'
        | 'constraints'
        | 'review'
        | 'replay'
        | 'agent'
        | 'repair'
        | 'allow-evals';
    }
  | { readonly kind: 'fit'; readonly file: string }
  | { readonly kind: 'open'; readonly file: string; readonly line: number }
  | { readonly kind: 'false-alarm'; readonly secret: string }
  | { readonly kind: 'answer' | 'task'; readonly task: string }
  | { readonly kind: 'roll-back'; readonly from: number; readonly to: number };

export interface Alert {
  /** It stays the same for as long as the cause lasts. */
  readonly id: string;
  readonly kind: AlertKind;
  readonly tone: 'red' | 'amber';
  /** Never quotes a file, because the label is sent to webhooks. */
  readonly label: string;
  /** Null if the alert is about the whole fleet. */
  readonly agent: string | null;
  readonly message: string;
  /** The next step. The app shows it, unless the alert's button does the same thing. */
  readonly next: string;
  readonly action?: AlertAction | undefined;
  /** The rank of the failing eval. */
  readonly rank?: EvalRank | undefined;
  /** The cost or latency that is over its limit. */
  readonly figure?: number | undefined;
  readonly snoozedUntil?: string | undefined;
}

/** `about` distinguishes alerts that have the same agent and kind. */
export type AlertDraft = Omit<Alert, 'id' | 'agent'> & { readonly about?: unknown };

export const createAlerts = (agent: string | undefined, drafts: readonly AlertDraft[]): Alert[] =>
  drafts.map(({ about, ...alert }) => ({
    id: shortHash(agent, alert.kind, about).slice(0, 8),
    agent: agent ?? null,
    ...alert,
  }));

/** Only `steward watch` raises this, when it cannot pull or read the fleet. */
export const WATCH_FAILING_ALERT = {
  id: shortHash(undefined, 'sync-failed', 'watch').slice(0, 8),
  agent: null,
  kind: 'sync-failed',
  tone: 'red',
  label: 'Watch is failing',
} as const;

const isRemoteDown = (alerts: readonly Alert[]): boolean =>
  alerts.some(({ kind, agent }) => kind === 'sync-failed' && agent === null);

const KINDS_NEEDING_REPORTS: readonly AlertKind[] = ['silent', 'not-picked-up', 'task-stalled', 'eval-overdue'];

/** Removes the alerts that only result from another problem: the remote is down, or a machine has an old key or remote. */
export function withoutFollowOnAlerts(alerts: readonly Alert[]): readonly Alert[] {
  const isDown = isRemoteDown(alerts);
  const unheard = new Set(alerts.flatMap(({ kind, agent }) => (kind === 'unheard' ? [agent] : [])));
  return alerts.filter(({ kind, agent }) => !KINDS_NEEDING_REPORTS.includes(kind) || !(isDown || unheard.has(agent)));
}

const getRankIndex = ({ rank }: Alert): number => (rank ? EVAL_RANKS.indexOf(rank) : 0);

export const compareByUrgency = (a: Alert, b: Alert): number =>
  Number(b.tone === 'red') - Number(a.tone === 'red') ||
  ALERT_KINDS.indexOf(a.kind) - ALERT_KINDS.indexOf(b.kind) ||
  getRankIndex(a) - getRankIndex(b);

export const formatAlertLine = ({ message, next }: { message: string; next?: string | undefined }): string =>
  next ? `${message} ${next}` : message;
