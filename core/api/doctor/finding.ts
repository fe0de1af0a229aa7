import type { Problem } from '../../../shared/base/errors.ts';
import type { Action } from '../../../shared/monitoring/alerts/alert.ts';
import { explain } from '../../platform/disk/errors.ts';

export interface Finding {
  /** What was checked, such as "Remote". */
  readonly check: string;
  readonly agent?: string | undefined;
  /** A `warning` does not make the command fail. */
  readonly verdict: 'ok' | 'warning' | 'fault';
  readonly message: string;
  /** How to fix it. */
  readonly next?: string | undefined;
  /** The same fix as a button in the app, shown instead of `next`. */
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

/** Turns a thrown error into a finding, so that the other checks still run. */
export async function checking(check: string, work: () => Promise<Finding | readonly Finding[]>): Promise<Finding[]> {
  try {
    return [await work()].flat();
  } catch (error) {
    return [fault(check, explain(error))];
  }
}
