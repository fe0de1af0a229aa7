import { explainError } from '../../../core/platform/disk/errors.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { formatAlertLine } from '../../../shared/monitoring/alerts/alert.ts';
import { THRESHOLD_NAMES, THRESHOLDS } from '../../../shared/sync/fleet/thresholds.ts';
import { Invocation, listenForStop, type CliCommand, type CommandOutput } from '../../common/command.ts';
import { formatAlertWithAgent } from '../../common/format.ts';
import { createIntervalOption } from '../../common/options.ts';
import { formatLocalTime, print, printLines, printWarning } from '../../common/output.ts';

interface WatchOptions {
  readonly webhook?: string;
  readonly interval: number;
  readonly once?: boolean;
}

/** With --json, each round that has new alerts is one JSON document on its own line. */
async function runWatch(
  run: Invocation,
  { webhook = process.env.STEWARD_WEBHOOK || undefined, interval, once }: WatchOptions,
): Promise<CommandOutput | undefined> {
  const { root } = run;
  if (webhook !== undefined && !(URL.canParse(webhook) && /^https?:\/\/[^@/]+(?:\/|$)/.test(webhook)))
    throw new StewardError(
      'invalid',
      'The webhook must be an HTTP(S) address with no user name.',
      'Copy the whole address from Slack or Discord.',
    );
  if (once) {
    await run.call('evals.runLinked', { root }).catch(() => undefined);
    const round = await run.call('alerts.watch', { root, webhook });
    return { json: round, lines: round.alerts.map(formatAlertWithAgent), problems: round.problems };
  }

  const { stop, sleep } = listenForStop();
  for (let lastWarning: string | undefined; !stop.aborted; await sleep(interval * 1_000)) {
    const { alerts, problems, hasWebhook } = await run
      .call('alerts.watch', { root, webhook })
      .catch((error: unknown) => {
        // Only a failure in the first round ends the command, since that usually means a wrong folder.
        if (lastWarning === undefined) throw error;
        return { alerts: [], problems: [explainError(error)], hasWebhook: true };
      });
    run.call('evals.runLinked', { root }).catch(() => undefined);
    const [time, warning] = [new Date().toISOString(), problems.map(formatAlertLine).join(' ')];
    if (lastWarning === undefined)
      printWarning(
        `Watching ${root}.${hasWebhook ? '' : ' With no --webhook, alerts are only printed.'} Press Ctrl+C to stop.`,
      );
    if (!run.wantsJson) printLines(alerts.map((alert) => `${time} ${formatAlertWithAgent(alert)}`));
    else if (alerts.length > 0) print(`${JSON.stringify({ time, alerts })}\n`);
    if (warning && warning !== lastWarning) printWarning(`${time} ${warning}`);
    lastWarning = warning;
  }
  return undefined;
}

export function addAlertCommands(program: CliCommand): void {
  program
    .fleetCommand('watch')
    .description('Keep pulling, and report each new alert once. Run it on a computer that is always on.')
    .option('--webhook <url>', 'a Slack or Discord webhook; set $STEWARD_WEBHOOK instead to hide it from other users')
    .addOption(createIntervalOption())
    .option('--once', 'run one round and exit, for use with cron')
    .example('STEWARD_WEBHOOK=https://hooks.slack.com/services/… steward watch')
    .handle(runWatch);

  program
    .fleetCommand('snooze')
    .description('Hide an alert for a while, on this computer. It returns afterwards if its cause is still there.')
    .argument('<id>', 'from `steward status`')
    .option('--for <time>', 'how long', '1d')
    .option('--wake', 'end the snooze now')
    .example('steward snooze 3f9a1c07 --for 4h')
    .handle(async (run, id: string, options: { for: string; wake?: boolean }) => {
      const result = await run.call('alerts.snooze', { root: run.root, id, length: options.wake ? null : options.for });
      const until = result.snoozedUntil;
      return { json: result, lines: until ? `Snoozed until ${formatLocalTime(until)}.` : 'It is no longer snoozed.' };
    });

  program
    .fleetCommand('threshold')
    .description('Set the threshold at which an alert is raised.')
    .argument('<name>', THRESHOLD_NAMES.map((name) => `${name} (${THRESHOLDS[name].defaultValue})`).join(', '))
    .argument('[value]', 'the new value, or "off"; leave it out to restore the default')
    .example('steward threshold stalled 4h')
    .handle(async (run, name: string, value: string | undefined) => ({
      json: await run.call('alerts.setThresholds', { root: run.root, thresholds: { [name]: value ?? '' } }),
      lines: `${name} is now ${value ?? 'at its default'}.`,
    }));
}
