import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import { DAY_MS, DURATION_HINT, parseDuration } from '../../../shared/base/text/time.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { alertSettingsSchema, THRESHOLD_NAMES } from '../../../shared/sync/fleet/thresholds.ts';
import { notifyNewAlerts, snoozeAlert } from '../../fleet/monitoring/notifications.ts';
import { readFleetOverview } from '../../fleet/monitoring/overview.ts';
import { watchOnce } from '../../fleet/monitoring/watch.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

export const alertCommands = {
  /** A `length` of null ends the snooze. */
  'alerts.snooze': fleetQuery({ id: z.string(), length: z.string().nullable() }, async (fleet, { id, length }) => {
    const ms = length === null ? 0 : parseDuration(length);
    if (ms === undefined || ms > 365 * DAY_MS)
      throw new StewardError('invalid', `"${length}" is not a duration of up to one year.`, DURATION_HINT);
    const { alerts } = await readFleetOverview(fleet);
    const alert = alerts.find((each) => each.id === id);
    const hint = '`steward status` lists them.';
    if (!alert) throw new StewardError('missing', `No alert has the id "${id}". It may have cleared.`, hint);
    const snoozedUntil = length === null ? undefined : new Date(fleet.context.now().getTime() + ms).toISOString();
    snoozeAlert(fleet.root, alert, snoozedUntil);
    return { id, snoozedUntil };
  }),

  /** An empty value restores the default. */
  'alerts.setThresholds': fleetEdit(
    { thresholds: z.record(z.string(), z.string().trim()) },
    async (fleet, { thresholds }) => {
      let config = fleet.files[CONFIG_FILE] ?? '';
      for (const [name, text] of Object.entries(thresholds)) {
        if (!THRESHOLD_NAMES.some((each) => each === name))
          throw new StewardError(
            'invalid',
            `"${name}" is not a threshold.`,
            `Use ${formatList(THRESHOLD_NAMES, 'or')}.`,
          );
        const value = text === '' ? undefined : name === 'dailyCost' && text !== 'off' ? Number(text) : text;
        const [issue] = alertSettingsSchema.safeParse({ [name]: value }).error?.issues ?? [];
        if (issue) throw new StewardError('invalid', `"${text}" is not a valid value for ${name}.`, issue.message);
        config = withSetting(config, ['alerts', name], value);
      }
      await fleet.commitUndoable({ [CONFIG_FILE]: config }, 'Set the alert thresholds');
      return { thresholds };
    },
  ),

  /** Returns the alerts that the desktop has not shown yet, and marks them as notified. */
  'alerts.take': fleetQuery({}, async (fleet) => ({
    alerts: await notifyNewAlerts(fleet.root, 'desktop', (await readFleetOverview(fleet)).alerts),
  })),

  'alerts.watch': command(
    z.object({ root: z.string(), webhook: alertSettingsSchema.shape.webhook }),
    (context, { root, webhook }) => watchOnce(context, root, webhook),
  ),
};
