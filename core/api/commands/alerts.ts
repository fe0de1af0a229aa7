import path from 'node:path';
import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { DAY_MS, DURATION_RULE, durationOf } from '../../../shared/base/text/time.ts';
import { listed } from '../../../shared/base/text/wording.ts';
import { grounded, WATCH_FAILING, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { MOST_IN_A_MESSAGE } from '../../../shared/monitoring/alerts/webhook.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { alertSettingsSchema, THRESHOLD_NAMES } from '../../../shared/sync/fleet/thresholds.ts';
import { overviewOf } from '../../fleet/monitoring/overview.ts';
import { snooze, tell } from '../../fleet/monitoring/record.ts';
import { post } from '../../fleet/monitoring/webhook.ts';
import { labelled } from '../../fleet/repository/actions.ts';
import { Fleet, fleetFolder } from '../../fleet/repository/fleet.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { command } from './command.ts';

const root = z.string();

const failing = ({ message, next }: Problem): Alert[] => [{ ...WATCH_FAILING, message, next }];

export const alertCommands = {
  /** Null wakes it. */
  'alerts.snooze': command(
    z.object({ root, id: z.string(), length: z.string().nullable() }),
    async (context, { id, length, ...input }) => {
      const ms = length === null ? 0 : durationOf(length);
      if (ms === undefined || ms > 365 * DAY_MS)
        throw new StewardError('invalid', `"${length}" is not a length of time, of up to a year.`, DURATION_RULE);
      const fleet = Fleet.read(context, input.root);
      const { alerts } = await overviewOf(fleet);
      const alert = alerts.find((each) => each.id === id);
      if (!alert)
        throw new StewardError(
          'missing',
          `No alert has the id "${id}". It may have cleared.`,
          '`steward status` lists them.',
        );
      const snoozedUntil = length === null ? undefined : new Date(context.now().getTime() + ms).toISOString();
      snooze(fleet.root, alert, snoozedUntil);
      return { id, snoozedUntil };
    },
  ),

  /** An empty value goes back to the usual one. */
  'alerts.setThresholds': command(
    z.object({ root, thresholds: z.record(z.string(), z.string().trim()) }),
    (context, input) =>
      Fleet.edit(context, input.root, async (fleet) => {
        let config = fleet.files[CONFIG_FILE] ?? '';
        for (const [name, text] of Object.entries(input.thresholds)) {
          if (!THRESHOLD_NAMES.some((each) => each === name))
            throw new StewardError('invalid', `"${name}" is not a threshold.`, `Use ${listed(THRESHOLD_NAMES, 'or')}.`);
          const value = text === '' ? undefined : name === 'dailyCost' && text !== 'off' ? Number(text) : text;
          const [issue] = alertSettingsSchema.safeParse({ [name]: value }).error?.issues ?? [];
          if (issue) throw new StewardError('invalid', `"${text}" will not do for ${name}.`, issue.message);
          config = withSetting(config, ['alerts', name], value);
        }
        await fleet.change({ [CONFIG_FILE]: config }, labelled('Set the thresholds of alerts', 'edit'));
        return { thresholds: input.thresholds };
      }),
  ),

  /** Those that the desktop has not been told of. Asking counts as telling. */
  'alerts.take': command(z.object({ root }), async (context, input) => {
    const fleet = Fleet.read(context, input.root);
    return { alerts: await tell(fleet.root, 'desktop', (await overviewOf(fleet)).alerts) };
  }),

  /** One round of `steward watch`. Whatever stops it from looking is an alert itself. */
  'alerts.watch': command(z.object({ root, webhook: alertSettingsSchema.shape.webhook }), async (context, input) => {
    const folder = fleetFolder(input.root);
    let [alerts, name, webhook]: [readonly Alert[], string, string | undefined] = [
      [],
      path.basename(folder),
      input.webhook,
    ];
    const unpulled = await attempt(() => pull(context, folder));
    const unread = await attempt(async () => {
      const fleet = Fleet.read(context, folder);
      [name, webhook] = [fleet.name, webhook ?? fleet.config.alerts.webhook];
      ({ alerts } = await overviewOf(fleet));
    });
    const failure = unpulled ?? unread;
    const all = grounded([...(failure ? failing(failure) : []), ...alerts]);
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
  }),
};
