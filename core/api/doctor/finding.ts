import type { Problem } from '../../../shared/base/errors.ts';
import type { AlertAction } from '../../../shared/monitoring/alerts/alert.ts';
import { explainError } from '../../platform/disk/errors.ts';

export interface DoctorFinding {
  /** What was checked, such as "Remote". */
  readonly check: string;
  readonly agent?: string | undefined;
  /** A `warning` does not make the command fail. */
  readonly verdict: 'ok' | 'warning' | 'fault';
  readonly message: string;
  /** How to fix it. */
  readonly next?: string | undefined;
  /** The same fix as a button in the app, shown instead of `next`. */
  readonly action?: AlertAction | undefined;
}

export const okFinding = (check: string, message: string): DoctorFinding => ({ check, verdict: 'ok', message });
export const errorFinding = (check: string, { message, next }: Omit<Problem, 'kind'>): DoctorFinding => ({
  check,
  verdict: 'fault',
  message,
  next,
});
export const warningFinding = (check: string, message: string, next?: string): DoctorFinding => ({
  check,
  verdict: 'warning',
  message,
  next,
});

export const withAppAction = (action: AlertAction | undefined, finding: DoctorFinding): DoctorFinding => ({
  ...finding,
  action,
});

/** Turns a thrown error into a finding, so that the other checks still run. */
export async function runDoctorCheck(
  check: string,
  work: () => Promise<DoctorFinding | readonly DoctorFinding[]>,
): Promise<DoctorFinding[]> {
  try {
    return [await work()].flat();
  } catch (error) {
    return [errorFinding(check, explainError(error))];
  }
}
