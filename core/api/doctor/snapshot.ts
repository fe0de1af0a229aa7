// The checks of a machine's snapshot. They run both on the machine and on the steward's computer.
import { formatAgo, getAgeMs } from '../../../shared/base/text/time.ts';
import { describeWithheldSecret } from '../../../shared/documents/secrets/secret.ts';
import { findRuntimeProblems } from '../../../shared/monitoring/alerts/runtime.ts';
import { CLOCK_TOLERANCE_MS } from '../../../shared/monitoring/status/health.ts';
import { describeRequestedEdits, describeSkippedFile } from '../../../shared/preview/deploy/delivery.ts';
import { getSkipReasonFix } from '../../../shared/runtimes/common/boot/unknown-files.ts';
import { resolveThresholds } from '../../../shared/sync/fleet/thresholds.ts';
import { SILENT_MACHINE_HINT, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { errorFinding, okFinding, warningFinding, type DoctorFinding } from './finding.ts';

/** `maxSilenceMs` is the fleet's limit on the time without a sync. A machine does not know it, and uses the default. */
export function diagnoseSnapshot(
  snapshot: Snapshot,
  time: string,
  now: Date,
  maxSilenceMs = resolveThresholds({}).silent,
): DoctorFinding[] {
  const { secrets, owed, skipped, machine, rules } = snapshot;
  const findings: DoctorFinding[] = [];
  const lastSync = `The machine last synced ${formatAgo(time, now)}.`;
  if (Date.parse(time) - now.getTime() > CLOCK_TOLERANCE_MS) {
    const fix = 'Check the clocks of this computer and the agent’s machine.';
    findings.push(warningFinding('Clock', `The last snapshot is dated ${time}, which is in the future.`, fix));
  } else {
    const isSilent = getAgeMs(time, now) > maxSilenceMs && !rules.retired;
    findings.push(
      isSilent ? errorFinding('Last sync', lastSync, SILENT_MACHINE_HINT) : okFinding('Last sync', lastSync),
    );
  }
  for (const secret of secrets) {
    const fix = `If it is not a secret, run \`steward secrets --false-alarm ${secret.id}\` in the fleet, and deploy.`;
    findings.push(
      warningFinding('Secret', describeWithheldSecret(secret), fix, { kind: 'false-alarm', secret: secret.id }),
    );
  }
  for (const { about, tone, message, next, action } of findRuntimeProblems(snapshot)) {
    const createFinding = tone === 'red' ? errorFinding : warningFinding;
    findings.push(createFinding(about, message, next, action === 'connect' ? { kind: action } : undefined));
  }
  if (machine?.hook && !machine.hook.hindrance) {
    const lastRun = formatAgo(machine.hook.firedAt ?? time, now);
    findings.push(okFinding('Hook', `The hook is installed, and last ran about ${lastRun}.`));
  }
  if (owed.length > 0) {
    const fix =
      'Send the agent a direct message, so that it sees the request. `steward memory AGENT` shows another way.';
    findings.push(warningFinding('Guard', describeRequestedEdits(owed), fix));
  }
  for (const [file, reason] of Object.entries(skipped))
    findings.push(warningFinding('Files', describeSkippedFile(file, reason), getSkipReasonFix(reason)));
  if (machine?.problem) findings.push(errorFinding('Runtime', machine.problem, 'Fix the runtime’s config.'));
  return findings;
}
