import path from 'node:path';
import type { Problem } from '../../../shared/base/errors.ts';
import { WATCH_FAILING_ALERT, withoutFollowOnAlerts, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import type { Context } from '../../platform/context.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import { Fleet, resolveFleetFolder } from '../repository/fleet.ts';
import { pull } from '../sync/pull.ts';
import { notifyNewAlerts } from './notifications.ts';
import { readFleetOverview } from './overview.ts';
import { MAX_ALERTS_PER_MESSAGE, postToWebhook } from './webhook.ts';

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
  const webhookProblem =
    address &&
    (await catchProblem(() =>
      notifyNewAlerts(folder, 'webhook', all, {
        most: MAX_ALERTS_PER_MESSAGE,
        send: (fresh) => postToWebhook(address, name, fresh),
      }),
    ));
  return {
    alerts: await notifyNewAlerts(folder, 'log', all),
    hasWebhook: address !== undefined,
    problems: webhookProblem ? [webhookProblem] : [],
  };
}
