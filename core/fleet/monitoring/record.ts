// Records which alerts this computer has snoozed, and which it has sent notifications for. An alert that clears is
// removed from both records, so that it is reported again if it returns.
import { z } from 'zod';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import { WATCH_FAILING, type Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { keepRecord, readRecord } from '../../platform/disk/json.ts';
import { withLock } from '../../platform/disk/lock.ts';
import type { Fleet } from '../repository/fleet.ts';
import { localFile } from '../repository/store.ts';

const CHANNELS = ['desktop', 'log', 'webhook'] as const;
export type Channel = (typeof CHANNELS)[number];

const snoozesSchema = z.object({
  until: z.record(z.string(), z.iso.datetime()),
  /** The cost or latency of each alert when it was snoozed, if it has one. */
  figures: z.record(z.string(), z.number()).optional(),
});
type Snoozes = z.infer<typeof snoozesSchema>;
const toldSchema = z.object({ ids: z.array(z.string()) });

const fileOf = (root: string, name: Channel | 'snoozed'): string => localFile(root, `alerts/${name}.json`);

export const alertRecords = (root: string): { file: string; read: () => unknown }[] =>
  (['snoozed', ...CHANNELS] as const).map((name) => ({
    file: fileOf(root, name),
    read: () => readRecord<unknown>(name === 'snoozed' ? snoozesSchema : toldSchema, fileOf(root, name)),
  }));

const snoozesIn = (root: string): Snoozes =>
  orNothing(() => readRecord(snoozesSchema, fileOf(root, 'snoozed'))) ?? { until: {} };

const toldIn = (root: string, channel: Channel): string[] =>
  orNothing(() => readRecord(toldSchema, fileOf(root, channel)))?.ids ?? [];

export const hasSnoozes = (root: string): boolean => Object.keys(snoozesIn(root).until).length > 0;

/** A snooze ends if the cost or latency grows by this factor. It may be a new problem, if the old one cleared between two pulls. */
const FAR_WORSE = 2;

export function withSnoozes({ root, context }: Fleet, alerts: readonly Alert[]): Alert[] {
  const { until, figures } = snoozesIn(root);
  return alerts.map((alert) => {
    const isFarWorse = (alert.figure ?? 0) >= FAR_WORSE * (figures?.[alert.id] ?? Infinity);
    const isSnoozed = (until[alert.id] ?? '') > context.now().toISOString() && !isFarWorse;
    return isSnoozed ? { ...alert, snoozedUntil: until[alert.id] } : alert;
  });
}

function keepSnoozes(root: string, { until, figures = {} }: Snoozes, isKept: (id: string) => boolean): void {
  const kept = { until: pickFiles(until, isKept), figures: pickFiles(figures, isKept) };
  keepRecord(fileOf(root, 'snoozed'), Object.keys(kept.until).length > 0 ? kept : undefined);
}

function forgetTold(root: string, isForgotten: (id: string) => boolean): void {
  for (const channel of CHANNELS) {
    const ids = toldIn(root, channel);
    if (ids.some(isForgotten)) keepRecord(fileOf(root, channel), { ids: ids.filter((id) => !isForgotten(id)) });
  }
}

/** Without a time, ends the snooze. */
export function snooze(root: string, { id, figure }: Alert, time: string | undefined): void {
  const { until, figures } = snoozesIn(root);
  if (!time) return keepSnoozes(root, { until, figures }, (other) => other !== id);
  const added = {
    until: { ...until, [id]: time },
    figures: { ...figures, ...(figure !== undefined && { [id]: figure }) },
  };
  keepSnoozes(root, added, () => true);
  // Notify again when the snooze ends, even if nobody reads the alerts in between.
  forgetTold(root, (other) => other === id);
}

/**
 * Returns a function that removes cleared alerts from the records. Every reader of the alerts must clean up, because an
 * alert can clear and return while `watch` is not running. Call this before computing the alerts, so that an alert
 * which another process reports in the meantime is not removed.
 */
export function forgetterFor(root: string): (alerts: readonly Alert[]) => void {
  const cleared = new Set([...Object.keys(snoozesIn(root).until), ...CHANNELS.flatMap((each) => toldIn(root, each))]);
  return (alerts) => {
    for (const { id } of alerts) cleared.delete(id);
    cleared.delete(WATCH_FAILING.id);
    // The fleet must stay readable on a full or read-only disk.
    orNothing(() => {
      const snoozes = snoozesIn(root);
      if (Object.keys(snoozes.until).some((id) => cleared.has(id)))
        keepSnoozes(root, snoozes, (id) => !cleared.has(id));
      forgetTold(root, (id) => cleared.has(id));
    });
  };
}

/**
 * Passes the alerts that are new for this channel to `send`, at most `most` at a time, and returns them.
 * They are recorded as sent only after `send` has succeeded.
 */
export function tell(
  root: string,
  channel: Channel,
  alerts: readonly Alert[],
  { most = Infinity, send }: { most?: number; send?: (fresh: readonly Alert[]) => Promise<void> } = {},
): Promise<Alert[]> {
  const file = fileOf(root, channel);
  return withLock(`${file}.lock`, async () => {
    const isFailing = alerts.some(({ id }) => id === WATCH_FAILING.id);
    const snoozed = new Set(alerts.flatMap(({ id, snoozedUntil }) => (snoozedUntil ? id : [])));
    const told = toldIn(root, channel).filter((id) => !snoozed.has(id) && (isFailing || id !== WATCH_FAILING.id));
    keepRecord(file, { ids: told });
    const fresh = alerts.filter(({ id }) => !snoozed.has(id) && !told.includes(id));
    for (let at = 0; at < fresh.length; at += most) {
      const batch = fresh.slice(at, at + most);
      await send?.(batch);
      keepRecord(file, { ids: [...toldIn(root, channel), ...batch.map(({ id }) => id)] });
    }
    return fresh;
  });
}
