// Something that needs the steward. Alerts are derived from the fleet each time, so each clears itself.
import { RANKS, type Rank } from '../evals/eval.ts';
import { shortHash } from '../text/hash.ts';

/** The most urgent first. */
const KINDS = [
  'unsigned-edits',
  'secret',
  'sync-failed',
  'new-machine',
  'ledger',
  'eval-failed',
  'silent',
  'wipe',
  'pin-cut',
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
  'evals-not-allowed',
  'not-joined',
] as const;
export type AlertKind = (typeof KINDS)[number];

/** The step that clears it, or that leads there. */
export type Action =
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
        | 'allow-evals';
    }
  | { readonly kind: 'fit'; readonly file: string }
  | { readonly kind: 'open'; readonly file: string; readonly line: number }
  | { readonly kind: 'false-alarm'; readonly secret: string }
  | { readonly kind: 'answer' | 'task'; readonly task: string }
  | { readonly kind: 'roll-back'; readonly from: number; readonly to: number };

export interface Alert {
  /** It holds for as long as the cause does, however the words change. */
  readonly id: string;
  readonly kind: AlertKind;
  readonly tone: 'red' | 'amber';
  /** Steward's own words, which never quote a file. They are all that leaves by webhook. */
  readonly label: string;
  /** Null for one about the whole fleet. */
  readonly agent: string | null;
  readonly message: string;
  /** What to do at a terminal, where the app has a button. */
  readonly next?: string | undefined;
  readonly action?: Action | undefined;
  /** Of the eval that fails. */
  readonly rank?: Rank | undefined;
  readonly snoozedUntil?: string | undefined;
}

/** `about` tells one agent's alerts of one kind apart. */
export type Raised = Omit<Alert, 'id' | 'agent'> & { readonly about?: unknown };

export const raisedFor = (agent: string | undefined, raised: readonly Raised[]): Alert[] =>
  raised.map(({ about, ...alert }) => ({
    id: shortHash(agent, alert.kind, about).slice(0, 8),
    agent: agent ?? null,
    ...alert,
  }));

export const isRemoteDown = (alerts: readonly Alert[]): boolean =>
  alerts.some(({ kind, agent }) => kind === 'sync-failed' && agent === null);

const NEED_NEWS: readonly AlertKind[] = ['silent', 'not-picked-up', 'task-stalled', 'eval-overdue'];

/** Less those that would follow from the remote's being down alone. */
export const grounded = (alerts: readonly Alert[]): readonly Alert[] =>
  isRemoteDown(alerts) ? alerts.filter(({ kind }) => !NEED_NEWS.includes(kind)) : alerts;

const rankOf = ({ rank }: Alert): number => (rank ? RANKS.indexOf(rank) : 0);

export const byUrgency = (a: Alert, b: Alert): number =>
  Number(b.tone === 'red') - Number(a.tone === 'red') ||
  KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) ||
  rankOf(a) - rankOf(b);

export const alertLine = ({ message, next }: Pick<Alert, 'message' | 'next'>): string =>
  next ? `${message} ${next}` : message;
