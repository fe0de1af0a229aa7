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

function keepSnoozes(root: string, snoozes: readonly (readonly [id: string, until: string])[]): void {
  keepRecord(fileOf(root, 'snoozed.json'), snoozes.length > 0 ? { until: Object.fromEntries(snoozes) } : undefined);
}

/** With no time, it wakes the alert. */
export function snooze(root: string, id: string, until: string | undefined): void {
  const others = Object.entries(snoozesIn(root)).filter(([other]) => other !== id);
  keepSnoozes(root, until ? [...others, [id, until]] : others);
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
    const byId = new Map(alerts.map((alert) => [alert.id, alert]));
    const canTellWhatCleared = isWhole && !isRemoteDown(alerts);
    const isThere = (id: string): boolean => byId.has(id) || !canTellWhatCleared;
    const ids = (orNothing(() => readRecord(toldSchema, file))?.ids ?? []).filter(
      (id) => isThere(id) && !byId.get(id)?.snoozedUntil,
    );
    const told = new Set(ids);
    const fresh = alerts.filter(({ id, snoozedUntil }) => !snoozedUntil && !told.has(id));
    keepRecord(file, { ids });
    // Read afresh, since one may have been snoozed while these were being worked out.
    keepSnoozes(
      root,
      Object.entries(snoozesIn(root)).filter(([id]) => isThere(id)),
    );
    for (let at = 0; at < fresh.length; at += most) {
      const batch = fresh.slice(at, at + most);
      await send?.(batch);
      for (const { id } of batch) ids.push(id);
      keepRecord(file, { ids });
    }
    return fresh;
  });
}
