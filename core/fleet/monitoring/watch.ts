import path from 'node:path';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { WATCH_FAILING_ALERT, withoutFollowOnAlerts, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem, getErrorCode } from '../../platform/disk/errors.ts';
import { Fleet, resolveFleetFolder } from '../repository/fleet.ts';
import { pull } from '../sync/pull.ts';
import { notifyNewAlerts } from './notifications.ts';
import { readFleetOverview } from './overview.ts';

const WEBHOOK_TIMEOUT_MS = 15_000;

/** Discord accepts 2,000 characters, and a line has at most 100. */
const MAX_ALERTS_PER_MESSAGE = 18;

/** Slack reads `text`, and Discord reads `content`. The message has only names and labels, and never quotes a file. */
function buildWebhookBody(name: string, alerts: readonly Pick<Alert, 'agent' | 'label' | 'tone'>[]): object {
  const lines = alerts.map(
    ({ agent, label, tone }) => `${tone === 'red' ? '🔴' : '🟠'} ${agent ?? 'The fleet'}: ${label}`,
  );
  // Slack treats <, > and & as markup, which could mention everyone in a channel.
  const text = [`Steward: ${name.replace(/[<>&]/g, ' ').slice(0, 100)} needs your attention.`, ...lines].join('\n');
  return { text, content: text, allowed_mentions: { parse: [] } };
}

/** Errors name only the host, because the rest of the address is a secret. */
async function postToWebhook(address: string, name: string, alerts: readonly Alert[]): Promise<void> {
  const webhookError = (cause: string): StewardError =>
    new StewardError(
      'remote',
      `The webhook at ${new URL(address).host} ${cause}.`,
      'Steward keeps the alerts, and will try to send them again.',
    );
  const response = await fetch(address, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(buildWebhookBody(name, alerts)),
    redirect: 'manual',
    signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw webhookError(`did not answer (${getErrorCode(error instanceof Error && error.cause) ?? 'no reply'})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw webhookError(`answered with status ${response.status}`);
}

/** One round of `steward watch`. A failure to pull or to read the fleet is itself reported as an alert. */
export async function watchOnce(
  context: Context,
  root: string,
  givenWebhook: string | undefined,
): Promise<{ alerts: Alert[]; hasWebhook: boolean; problems: Problem[] }> {
  const folder = resolveFleetFolder(root);
  let alerts: readonly Alert[] = [];
  let [name, webhook] = [path.basename(folder), givenWebhook];
  const pullProblem = await catchProblem(() => pull(context, folder));
  const readProblem = await catchProblem(async () => {
    const fleet = Fleet.read(context, folder);
    [name, webhook] = [fleet.name, webhook ?? fleet.config.alerts.webhook];
    ({ alerts } = await readFleetOverview(fleet));
  });
  const failure = pullProblem ?? readProblem;
  const all = withoutFollowOnAlerts(
    failure ? [{ ...WATCH_FAILING_ALERT, message: failure.message, next: failure.next }, ...alerts] : alerts,
  );
  const address = webhook;
  const problems: Problem[] = [];
  if (address) {
    const send = (batch: readonly Alert[]): Promise<void> => postToWebhook(address, name, batch);
    const problem = await catchProblem(() =>
      notifyNewAlerts(folder, 'webhook', all, { batchSize: MAX_ALERTS_PER_MESSAGE, send }),
    );
    if (problem) problems.push(problem);
  }
  return { alerts: await notifyNewAlerts(folder, 'log', all), hasWebhook: address !== undefined, problems };
}
