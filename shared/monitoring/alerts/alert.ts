// An alert is something that needs the steward's attention. Alerts are computed from the fleet each time, so they clear automatically.
import { shortHash } from '../../base/text/hash.ts';
import { EVAL_RANKS, type EvalRank } from '../../documents/evals/eval.ts';
import { DELIVERY_LABELS } from '../../preview/deploy/delivery.ts';

/** Every kind of alert, in order of urgency. A single alert can override these defaults. */
const ALERT_KINDS = {
  'unsigned-edits': { tone: 'red', label: 'Unsigned edits', action: { kind: 'pushed' } },
  secret: { tone: 'red', label: 'Secret' },
  'sync-failed': { tone: 'red', label: 'Sync failed', action: { kind: 'retry' } },
  'damaged-record': { tone: 'red', label: 'Damaged record', action: { kind: 'repair' } },
  unheard: { tone: 'red', label: 'Old remote' },
  'new-machine': { tone: 'red', label: 'New machine', action: { kind: 'trust' } },
  ledger: { tone: 'red', label: 'Broken ledger', action: { kind: 'ledger' } },
  'eval-failed': { tone: 'red', label: 'Not reachable', action: { kind: 'agent' } },
  silent: { tone: 'red', label: 'Silent', action: { kind: 'doctor' } },
  wipe: { tone: 'red', label: 'Wipe', action: { kind: 'review' } },
  'pin-cut': { tone: 'red', label: 'Pin cut', action: { kind: 'boot' } },
  'pin-changed': { tone: 'red', label: 'Pin changed', action: { kind: 'review' } },
  'pin-unknown': { tone: 'red', label: 'Pin unknown', action: { kind: 'boot' } },
  constraint: { tone: 'red', label: 'Invalid constraint', action: { kind: 'constraints' } },
  runtime: { tone: 'red', label: 'Broken config', action: { kind: 'doctor' } },
  delivery: { tone: 'red', label: DELIVERY_LABELS.failed, action: { kind: 'doctor' } },
  'not-picked-up': { tone: 'amber', label: 'Not picked up', action: { kind: 'doctor' } },
  'task-file': { tone: 'red', label: 'Invalid task' },
  'task-stalled': { tone: 'red', label: 'Task stalled' },
  cron: { tone: 'red', label: 'Cron failed', action: { kind: 'agent' } },
  loop: { tone: 'amber', label: 'Loop', action: { kind: 'replay' } },
  question: { tone: 'amber', label: 'Question' },
  'task-claimed': { tone: 'amber', label: 'Confirm task' },
  'task-owner': { tone: 'amber', label: 'No owner' },
  'eval-overdue': { tone: 'amber', label: 'Eval overdue', action: { kind: 'agent' } },
  backlog: { tone: 'amber', label: 'Backlog', action: { kind: 'agent' } },
  cost: { tone: 'amber', label: 'High cost', action: { kind: 'agent' } },
  latency: { tone: 'amber', label: 'Slow replies', action: { kind: 'agent' } },
  clock: { tone: 'amber', label: 'Wrong clock', action: { kind: 'agent' } },
  'status-broken': { tone: 'amber', label: 'Broken status', action: { kind: 'agent' } },
  'new-version': { tone: 'amber', label: 'New version', action: { kind: 'compare' } },
  'inbox-left': { tone: 'amber', label: 'Review overdue', action: { kind: 'review' } },
  'not-synced': { tone: 'amber', label: 'Not synced', action: { kind: 'doctor' } },
  'set-aside': { tone: 'amber', label: 'Moved aside', action: { kind: 'review' } },
  'evals-not-allowed': { tone: 'amber', label: 'Evals not allowed', action: { kind: 'allow-evals' } },
  'not-joined': { tone: 'amber', label: 'Not joined' },
} as const;
export type AlertKind = keyof typeof ALERT_KINDS;
const URGENCY_ORDER = Object.keys(ALERT_KINDS);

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
  /** Stays the same for as long as the alert's cause lasts. */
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
export type AlertDraft = Pick<Alert, 'kind' | 'message' | 'next'> & Partial<Alert> & { readonly about?: unknown };

export const createAlerts = (agent: string | undefined, drafts: readonly AlertDraft[]): Alert[] =>
  drafts.map(({ about, ...alert }) => ({
    id: shortHash(agent, alert.kind, about).slice(0, 8),
    agent: agent ?? null,
    ...ALERT_KINDS[alert.kind],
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
  URGENCY_ORDER.indexOf(a.kind) - URGENCY_ORDER.indexOf(b.kind) ||
  getRankIndex(a) - getRankIndex(b);

export const formatAlertLine = ({ message, next }: { message: string; next?: string | undefined }): string =>
  next ? `${message} ${next}` : message;
