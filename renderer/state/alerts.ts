import type { Alert } from '../../shared/monitoring/alerts/alert.ts';
import { askShell, call } from '../api/client.ts';
import { toast } from './app.ts';
import { refresh, type Fleet } from './project.ts';
import { go } from './route.ts';

export const awakeIn = ({ alerts }: Fleet): Alert[] => alerts.filter(({ snoozedUntil }) => !snoozedUntil);

/** Null wakes it. */
export async function snooze(root: string, id: string, length: string | null): Promise<void> {
  await call('alerts.snooze', { root, id, length });
  await refresh();
  if (length) toast('Snoozed. It comes back if it is still there by then.', { undo: () => snooze(root, id, null) });
}

/** A phone's browser may have none, or let only a service worker show them. */
export const notifying = (): NotificationPermission | 'none' =>
  'Notification' in window && matchMedia('(hover: hover)').matches ? Notification.permission : 'none';

const MOST_SHOWN = 3;

/** Tells the desktop of each new alert. Like the webhook it quotes nothing, since a locked screen shows it too. */
export async function notify(root: string): Promise<void> {
  if (notifying() !== 'granted') return;
  const lines = (await call('alerts.take', { root })).alerts.map(
    ({ agent, label }) => `${agent ?? 'The fleet'}: ${label}`,
  );
  for (const body of lines.length > MOST_SHOWN
    ? [`${lines.slice(0, MOST_SHOWN).join('\n')}\nand ${lines.length - MOST_SHOWN} more`]
    : lines) {
    new Notification('Steward', { body }).addEventListener('click', () => {
      focus();
      askShell('raise', {}).catch(() => undefined); // The watch on the disk tells of a shell that has gone.
      go({ root, screen: 'fleet' });
    });
  }
}
