// Records which alerts this computer has snoozed, and which it has sent notifications for. An alert that clears is
// removed from both records, so that it is reported again if it returns.
import { z } from 'zod';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import { WATCH_FAILING_ALERT, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { readRecord, updateRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLocalFile } from '../repository/git-folder.ts';

const CHANNELS = ['desktop', 'log', 'webhook'] as const;
export type AlertChannel = (typeof CHANNELS)[number];

const snoozesSchema = z.object({
  until: z.record(z.string(), z.iso.datetime()),
  /** The cost or latency of each alert when it was snoozed, if it has one. */
  figures: z.record(z.string(), z.number()).optional(),
});
type Snoozes = z.infer<typeof snoozesSchema>;
const notifiedSchema = z.object({ ids: z.array(z.string()) });

const getAlertRecordFile = (root: string, name: AlertChannel | 'snoozed'): string =>
  getLocalFile(root, `alerts/${name}.json`);

export const listAlertRecords = (root: string): { file: string; read: () => unknown }[] =>
  (['snoozed', ...CHANNELS] as const).map((name) => ({
    file: getAlertRecordFile(root, name),
    read: () =>
      readRecord<unknown>(name === 'snoozed' ? snoozesSchema : notifiedSchema, getAlertRecordFile(root, name)),
  }));

const readSnoozes = (root: string): Snoozes =>
  tryOrUndefined(() => readRecord(snoozesSchema, getAlertRecordFile(root, 'snoozed'))) ?? { until: {} };

const readNotifiedIds = (root: string, channel: AlertChannel): string[] =>
  tryOrUndefined(() => readRecord(notifiedSchema, getAlertRecordFile(root, channel)))?.ids ?? [];

export const hasSnoozes = (root: string): boolean => Object.keys(readSnoozes(root).until).length > 0;

/** A snooze ends if the cost or latency grows by this factor, because that may be a new problem with the same alert id. */
const WAKE_FACTOR = 2;

export function withSnoozes({ root, context }: Fleet, alerts: readonly Alert[]): Alert[] {
  const { until, figures } = readSnoozes(root);
  return alerts.map((alert) => {
    const isMuchWorse = (alert.figure ?? 0) >= WAKE_FACTOR * (figures?.[alert.id] ?? Infinity);
    const isSnoozed = (until[alert.id] ?? '') > context.now().toISOString() && !isMuchWorse;
    return isSnoozed ? { ...alert, snoozedUntil: until[alert.id] } : alert;
  });
}

function writeSnoozes(root: string, { until, figures = {} }: Snoozes, isKept: (id: string) => boolean): void {
  const remaining = { until: pickByKey(until, isKept), figures: pickByKey(figures, isKept) };
  updateRecord(getAlertRecordFile(root, 'snoozed'), Object.keys(remaining.until).length > 0 ? remaining : undefined);
}

function forgetNotified(root: string, isForgotten: (id: string) => boolean): void {
  for (const channel of CHANNELS) {
    const ids = readNotifiedIds(root, channel);
    if (ids.some(isForgotten))
      updateRecord(getAlertRecordFile(root, channel), { ids: ids.filter((id) => !isForgotten(id)) });
  }
}

/** Without a time, ends the snooze. */
export function snoozeAlert(root: string, { id, figure }: Alert, time: string | undefined): void {
  const { until, figures } = readSnoozes(root);
  if (!time) return writeSnoozes(root, { until, figures }, (other) => other !== id);
  const added = {
    until: { ...until, [id]: time },
    figures: { ...figures, ...(figure !== undefined && { [id]: figure }) },
  };
  writeSnoozes(root, added, () => true);
  // Notify again when the snooze ends, even if nobody reads the alerts in between.
  forgetNotified(root, (other) => other === id);
}

/**
 * Returns a function that removes cleared alerts from the records. Every reader of the alerts must clean up, because an
 * alert can clear and return while `watch` is not running. Call this before computing the alerts, so that an alert
 * which another process reports in the meantime is not removed.
 */
export function prepareAlertCleanup(root: string): (alerts: readonly Alert[]) => void {
  const cleared = new Set([
    ...Object.keys(readSnoozes(root).until),
    ...CHANNELS.flatMap((each) => readNotifiedIds(root, each)),
  ]);
  return (alerts) => {
    for (const { id } of alerts) cleared.delete(id);
    cleared.delete(WATCH_FAILING_ALERT.id);
    // The fleet must stay readable on a full or read-only disk.
    tryOrUndefined(() => {
      const snoozes = readSnoozes(root);
      if (Object.keys(snoozes.until).some((id) => cleared.has(id)))
        writeSnoozes(root, snoozes, (id) => !cleared.has(id));
      forgetNotified(root, (id) => cleared.has(id));
    });
  };
}

/**
 * Passes the alerts that are new for this channel to `send`, in batches, and returns them.
 * They are recorded as sent only after `send` has succeeded.
 */
export function notifyNewAlerts(
  root: string,
  channel: AlertChannel,
  alerts: readonly Alert[],
  { batchSize = Infinity, send }: { batchSize?: number; send?: (newAlerts: readonly Alert[]) => Promise<void> } = {},
): Promise<Alert[]> {
  const file = getAlertRecordFile(root, channel);
  return withLock(`${file}.lock`, async () => {
    const isFailing = alerts.some(({ id }) => id === WATCH_FAILING_ALERT.id);
    const snoozed = new Set(alerts.flatMap(({ id, snoozedUntil }) => (snoozedUntil ? id : [])));
    const notified = readNotifiedIds(root, channel).filter(
      (id) => !snoozed.has(id) && (isFailing || id !== WATCH_FAILING_ALERT.id),
    );
    updateRecord(file, { ids: notified });
    const newAlerts = alerts.filter(({ id }) => !snoozed.has(id) && !notified.includes(id));
    for (let at = 0; at < newAlerts.length; at += batchSize) {
      const batch = newAlerts.slice(at, at + batchSize);
      await send?.(batch);
      updateRecord(file, { ids: [...readNotifiedIds(root, channel), ...batch.map(({ id }) => id)] });
    }
    return newAlerts;
  });
}
