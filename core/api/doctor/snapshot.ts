// The checks of a machine's snapshot. They run both on the machine and on the steward's computer.
import { ageOf, ago } from '../../../shared/base/text/time.ts';
import { withheldNote } from '../../../shared/documents/secrets/secret.ts';
import { runtimeFaults } from '../../../shared/monitoring/alerts/runtime.ts';
import { CLOCK_SLACK_MS } from '../../../shared/monitoring/status/health.ts';
import { owedNote, skippedNote } from '../../../shared/preview/deploy/delivery.ts';
import { oddityCure } from '../../../shared/runtimes/common/boot/unseen.ts';
import { thresholdsOf } from '../../../shared/sync/fleet/thresholds.ts';
import { SILENT_CURE, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { curedBy, fault, ok, warning, type Finding } from './finding.ts';

/** `silent` is the fleet's threshold for the time without a sync. A machine does not know it, and uses the default. */
export function snapshotFindings(
  snapshot: Snapshot,
  time: string,
  now: Date,
  silent = thresholdsOf({}).silent,
): Finding[] {
  const { secrets, owed, skipped, machine, rules } = snapshot;
  const life =
    ageOf(time, now) > silent && !rules.retired
      ? fault('Sign of life', { message: `The last was ${ago(time, now)}.`, next: SILENT_CURE })
      : ok('Sign of life', `The last was ${ago(time, now)}.`);
  return [
    Date.parse(time) - now.getTime() > CLOCK_SLACK_MS
      ? warning('Clock', `The last snapshot is dated ${time}, which is still to come.`, 'Set both machines’ clocks.')
      : life,
    ...secrets.map((secret) =>
      curedBy(
        { kind: 'false-alarm', secret: secret.id },
        warning(
          'Secret',
          withheldNote(secret),
          `If it is none, run \`steward secrets --false-alarm ${secret.id}\` in the fleet, and deploy.`,
        ),
      ),
    ),
    ...runtimeFaults(snapshot).map(({ about, tone, message, next, action }) =>
      curedBy(
        action === 'connect' ? { kind: action } : undefined,
        tone === 'red' ? fault(about, { message, next }) : warning(about, message, next),
      ),
    ),
    ...(machine?.hook && !machine.hook.hindrance
      ? [ok('Hook', `It is in place, and last fired about ${ago(machine.hook.firedAt ?? time, now)}.`)]
      : []),
    ...(owed.length > 0 ? [warning('Guard', owedNote(owed), 'Give the agent a turn in its main session.')] : []),
    ...Object.entries(skipped).map(([file, oddity]) => warning('Files', skippedNote(file, oddity), oddityCure(oddity))),
    ...(machine?.problem ? [fault('Runtime', { message: machine.problem, next: 'Mend that config.' })] : []),
  ];
}
