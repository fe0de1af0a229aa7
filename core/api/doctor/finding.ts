import type { Problem } from '../../../shared/base/errors.ts';
import type { AlertAction } from '../../../shared/monitoring/alerts/alert.ts';
import { explainError } from '../../platform/disk/errors.ts';

export interface DoctorFinding {
  /** What was checked, such as "Remote". */
  readonly check: string;
  readonly agent?: string | undefined;
  /** The result of the check. Only a `fault` makes the command fail. */
  readonly verdict: 'ok' | 'warning' | 'fault';
  readonly message: string;
  /** How to fix it. */
  readonly next?: string | undefined;
  /** The same fix as a button in the app, shown instead of `next`. */
  readonly action?: AlertAction | undefined;
}

const withVerdict =
  (verdict: DoctorFinding['verdict']) =>
  (check: string, message: string, next?: string, action?: AlertAction): DoctorFinding => ({
    check,
    verdict,
    message,
    next,
    action,
  });

export const okFinding = withVerdict('ok');
export const warningFinding = withVerdict('warning');
export const errorFinding = withVerdict('fault');

export const problemFinding = (check: string, problem: Omit<Problem, 'kind'>, action?: AlertAction): DoctorFinding =>
  errorFinding(check, problem.message, problem.next, action);

/** Turns a thrown error into a finding, so that the other checks still run. */
export async function runDoctorCheck(
  check: string,
  work: () => Promise<DoctorFinding | readonly DoctorFinding[]>,
): Promise<DoctorFinding[]> {
  try {
    return [await work()].flat();
  } catch (error) {
    return [problemFinding(check, explainError(error))];
  }
}
