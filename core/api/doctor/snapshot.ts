// The checks of a machine's snapshot. They run both on the machine and on the steward's computer.
import { formatAgo, getAgeMs } from '../../../shared/base/text/time.ts';
import { describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { findRuntimeProblems } from '../../../shared/monitoring/alerts/runtime.ts';
import { CLOCK_TOLERANCE_MS } from '../../../shared/monitoring/status/health.ts';
import { describeRequestedEdits, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { getSkipReasonFix } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { resolveThresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { SILENT_MACHINE_HINT, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { errorFinding, okFinding, warningFinding, withAppAction, type DoctorFinding } from './finding.ts';

/** `silent` is the fleet's threshold for the time without a sync. A machine does not know it, and uses the default. */
export function diagnoseSnapshot(
  snapshot: Snapshot,
  time: string,
  now: Date,
  silent = resolveThresholds({}).silent,
): DoctorFinding[] {
  const { secrets, owed, skipped, machine, rules } = snapshot;
  const lastSync =
    getAgeMs(time, now) > silent && !rules.retired
      ? errorFinding('Last sync', {
          message: `The machine last synced ${formatAgo(time, now)}.`,
          next: SILENT_MACHINE_HINT,
        })
      : okFinding('Last sync', `The machine last synced ${formatAgo(time, now)}.`);
  return [
    Date.parse(time) - now.getTime() > CLOCK_TOLERANCE_MS
      ? warningFinding(
          'Clock',
          `The last snapshot is dated ${time}, which is in the future.`,
          'Check the clocks of this computer and the agent’s machine.',
        )
      : lastSync,
    ...secrets.map((secret) =>
      withAppAction(
        { kind: 'false-alarm', secret: secret.id },
        warningFinding(
          'Secret',
          describeWithheldSecret(secret),
          `If it is not a secret, run \`steward secrets --false-alarm ${secret.id}\` in the fleet, and deploy.`,
        ),
      ),
    ),
    ...findRuntimeProblems(snapshot).map(({ about, tone, message, next, action }) =>
      withAppAction(
        action === 'connect' ? { kind: action } : undefined,
        tone === 'red' ? errorFinding(about, { message, next }) : warningFinding(about, message, next),
      ),
    ),
    ...(machine?.hook && !machine.hook.hindrance
      ? [
          okFinding(
            'Hook',
            `The hook is installed, and last ran about ${formatAgo(machine.hook.firedAt ?? time, now)}.`,
          ),
        ]
      : []),
    ...(owed.length > 0
      ? [warningFinding('Guard', describeRequestedEdits(owed), 'Give the agent a turn in its main session.')]
      : []),
    ...Object.entries(skipped).map(([file, reason]) =>
      warningFinding('Files', describeSkippedFile(file, reason), getSkipReasonFix(reason)),
    ),
    ...(machine?.problem
      ? [errorFinding('Runtime', { message: machine.problem, next: 'Fix the runtime’s config.' })]
      : []),
  ];
}
