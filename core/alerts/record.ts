// Which alerts this computer has snoozed, and which it has told of. An alert that clears is forgotten, so that it fires again if it returns.
import path from 'node:path';
import { z } from 'zod';
import { isRemoteDown, type Alert } from '../../shared/alerts/alert.ts';
import { orNothing } from '../disk/errors.ts';
import { keepRecord, readRecord } from '../disk/json.ts';
import { withLock } from '../disk/lock.ts';
import type { Fleet } from '../fleet/fleet.ts';

export type Channel = 'desktop' | 'log' | 'webhook';

const snoozesSchema = z.object({ until: z.record(z.string(), z.iso.datetime()) });
const toldSchema = z.object({ ids: z.array(z.string()) });

const fileOf = (root: string, name: string): string => path.join(root, '.git', 'steward', 'alerts', name);

const snoozesIn = (root: string): Record<string, string> =>
  orNothing(() => readRecord(snoozesSchema, fileOf(root, 'snoozed.json')))?.until ?? {};

export function withSnoozes({ root, context }: Fleet, alerts: readonly Alert[]): Alert[] {
  const snoozes = snoozesIn(root);
  return alerts.map((alert) =>
    (snoozes[alert.id] ?? '') > context.now().toISOString() ? { ...alert, snoozedUntil: snoozes[alert.id] } : alert,
  );
}

export function keepSnoozes(root: string, alerts: readonly Alert[]): void {
  const until = Object.fromEntries(
    alerts.flatMap(({ id, snoozedUntil }) => (snoozedUntil ? [[id, snoozedUntil]] : [])),
  );
  keepRecord(fileOf(root, 'snoozed.json'), Object.keys(until).length > 0 ? { until } : undefined);
}

/**
 * Gives `send` the alerts that this channel has not been told of, `most` at a time, and returns them. They count as told
 * only once it has returned. Unless the list `isWhole`, nothing is taken to have cleared.
 */
export function tell(
  root: string,
  channel: Channel,
  alerts: readonly Alert[],
  {
    isWhole = true,
    most = Infinity,
    send,
  }: { isWhole?: boolean; most?: number; send?: (fresh: readonly Alert[]) => Promise<void> } = {},
): Promise<Alert[]> {
  const file = fileOf(root, `${channel}.json`);
  return withLock(`${file}.lock`, async () => {
    const awake = alerts.filter(({ snoozedUntil }) => !snoozedUntil);
    const isDown = isRemoteDown(alerts);
    const ids = (orNothing(() => readRecord(toldSchema, file))?.ids ?? []).filter(
      (id) => !isWhole || isDown || awake.some((alert) => alert.id === id),
    );
    const fresh = awake.filter(({ id }) => !ids.includes(id));
    keepRecord(file, { ids });
    if (isWhole && !isDown) keepSnoozes(root, alerts);
    for (let at = 0; at < fresh.length; at += most) {
      const batch = fresh.slice(at, at + most);
      await send?.(batch);
      ids.push(...batch.map(({ id }) => id));
      keepRecord(file, { ids });
    }
    return fresh;
  });
}
