import path from 'node:path';
import type { Problem } from '../../../shared/base/errors.ts';
import { grounded, WATCH_FAILING, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { MOST_IN_A_MESSAGE } from './webhook.ts';
import type { Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { Fleet, fleetFolder } from '../repository/fleet.ts';
import { pull } from '../sync/pull.ts';
import { overviewOf } from './overview.ts';
import { tell } from './record.ts';
import { post } from './webhook.ts';

/** One round of `steward watch`. A failure to pull or to read the fleet is itself reported as an alert. */
export async function watchOnce(
  context: Context,
  root: string,
  givenWebhook: string | undefined,
): Promise<{ alerts: Alert[]; hasWebhook: boolean; problems: Problem[] }> {
  const folder = fleetFolder(root);
  let alerts: readonly Alert[] = [];
  let [name, webhook] = [path.basename(folder), givenWebhook];
  const unpulled = await attempt(() => pull(context, folder));
  const unread = await attempt(async () => {
    const fleet = Fleet.read(context, folder);
    [name, webhook] = [fleet.name, webhook ?? fleet.config.alerts.webhook];
    ({ alerts } = await overviewOf(fleet));
  });
  const failure = unpulled ?? unread;
  const all = grounded(
    failure ? [{ ...WATCH_FAILING, message: failure.message, next: failure.next }, ...alerts] : alerts,
  );
  const address = webhook;
  const undelivered =
    address &&
    (await attempt(() =>
      tell(folder, 'webhook', all, { most: MOST_IN_A_MESSAGE, send: (fresh) => post(address, name, fresh) }),
    ));
  return {
    alerts: await tell(folder, 'log', all),
    hasWebhook: address !== undefined,
    problems: undelivered ? [undelivered] : [],
  };
}
