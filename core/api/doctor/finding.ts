import type { Problem } from '../../../shared/base/errors.ts';
import type { Action } from '../../../shared/monitoring/alerts/alert.ts';
import { explain } from '../../platform/disk/errors.ts';

export interface Finding {
  /** What was looked at, such as "Remote". */
  readonly check: string;
  readonly agent?: string | undefined;
  /** A `warning` fails nothing. */
  readonly verdict: 'ok' | 'warning' | 'fault';
  readonly message: string;
  /** The cure. */
  readonly next?: string | undefined;
  /** The same cure as a step in the app, which then leaves `next` out. */
  readonly action?: Action | undefined;
}

export const ok = (check: string, message: string): Finding => ({ check, verdict: 'ok', message });
export const fault = (check: string, { message, next }: Omit<Problem, 'kind'>): Finding => ({
  check,
  verdict: 'fault',
  message,
  next,
});
export const warning = (check: string, message: string, next?: string): Finding => ({
  check,
  verdict: 'warning',
  message,
  next,
});

export const curedBy = (action: Action | undefined, finding: Finding): Finding => ({ ...finding, action });

/** What a check throws is its finding, and stops no other. */
export async function checking(check: string, work: () => Promise<Finding | readonly Finding[]>): Promise<Finding[]> {
  try {
    return [await work()].flat();
  } catch (error) {
    return [fault(check, explain(error))];
  }
}
