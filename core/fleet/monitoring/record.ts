// Which alerts this computer has snoozed, and which it has told of. An alert that clears is forgotten, so that it fires again if it returns.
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
  /** The figure that each alert had when it was snoozed, if it has one. */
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

/** A snooze does not cover a figure that has grown by this factor. The alert may have cleared between two pulls. */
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

/** With no time, it wakes the alert. */
export function snooze(root: string, { id, figure }: Alert, time: string | undefined): void {
  const { until, figures } = snoozesIn(root);
  if (!time) return keepSnoozes(root, { until, figures }, (other) => other !== id);
  const added = {
    until: { ...until, [id]: time },
    figures: { ...figures, ...(figure !== undefined && { [id]: figure }) },
  };
  keepSnoozes(root, added, () => true);
  // It is news again when the snooze ends, even if nobody looks in between.
  forgetTold(root, (other) => other === id);
}

/**
 * Returns what forgets the snoozed and told alerts that have cleared. Whoever works out the alerts does that, since one
 * can clear and return while `watch` is not running. Call this first: one that is told meanwhile is newer than that look.
 */
export function forgetterFor(root: string): (alerts: readonly Alert[]) => void {
  const cleared = new Set([...Object.keys(snoozesIn(root).until), ...CHANNELS.flatMap((each) => toldIn(root, each))]);
  return (alerts) => {
    for (const { id } of alerts) cleared.delete(id);
    cleared.delete(WATCH_FAILING.id);
    // A fleet on a full or read-only disk can still be looked at.
    orNothing(() => {
      const snoozes = snoozesIn(root);
      if (Object.keys(snoozes.until).some((id) => cleared.has(id)))
        keepSnoozes(root, snoozes, (id) => !cleared.has(id));
      forgetTold(root, (id) => cleared.has(id));
    });
  };
}

/**
 * Gives `send` the alerts that this channel has not been told of, `most` at a time, and returns them. They count as told
 * only once it has returned.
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
