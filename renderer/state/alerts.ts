import type { Alert } from '../../shared/monitoring/alerts/alert.ts';
import { callCommand, callShell } from '../api/client.ts';
import { toast } from './app.ts';
import { refreshProject, type FleetProject } from './project.ts';
import { navigate } from './route.ts';

export const getActiveAlerts = ({ alerts }: FleetProject): Alert[] =>
  alerts.filter(({ snoozedUntil }) => !snoozedUntil);

/** Null wakes it. */
export async function setAlertSnooze(root: string, id: string, length: string | null): Promise<void> {
  await callCommand('alerts.snooze', { root, id, length });
  await refreshProject();
  if (length)
    toast('Snoozed. It comes back if it is still there by then.', { undo: () => setAlertSnooze(root, id, null) });
}

/** A phone's browser may have none, or let only a service worker show them. */
export const getNotificationPermission = (): NotificationPermission | 'none' =>
  'Notification' in window && matchMedia('(hover: hover)').matches ? Notification.permission : 'none';

const MAX_NOTIFICATIONS = 3;

/** Tells the desktop of each new alert. Like the webhook it quotes nothing, since a locked screen shows it too. */
export async function showAlertNotifications(root: string): Promise<void> {
  if (getNotificationPermission() !== 'granted') return;
  const lines = (await callCommand('alerts.take', { root })).alerts.map(
    ({ agent, label }) => `${agent ?? 'The fleet'}: ${label}`,
  );
  for (const body of lines.length > MAX_NOTIFICATIONS
    ? [`${lines.slice(0, MAX_NOTIFICATIONS).join('\n')}\nand ${lines.length - MAX_NOTIFICATIONS} more`]
    : lines) {
    new Notification('Steward', { body }).addEventListener('click', () => {
      focus();
      callShell('raise', {}).catch(() => undefined); // The watch on the disk tells of a shell that has gone.
      navigate({ root, screen: 'fleet' });
    });
  }
}
