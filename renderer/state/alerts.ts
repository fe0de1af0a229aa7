import type { Alert } from '../../shared/monitoring/alerts/alert.ts';
import { callCommand, callShell } from '../api/client.ts';
import { toast } from './app.ts';
import { refreshProject, type FleetProject } from './project.ts';
import { navigate } from './route.ts';

export const getActiveAlerts = ({ alerts }: FleetProject): Alert[] =>
  alerts.filter(({ snoozedUntil }) => !snoozedUntil);

/** A `length` of null ends the snooze. */
export async function setAlertSnooze(root: string, id: string, length: string | null): Promise<void> {
  await callCommand('alerts.snooze', { root, id, length });
  await refreshProject();
  if (length)
    toast('Snoozed. The alert returns if the problem remains.', { undo: () => setAlertSnooze(root, id, null) });
}

/** A phone's browser may have no notifications, or allow them only from a service worker. */
export const getNotificationPermission = (): NotificationPermission | 'none' =>
  'Notification' in window && matchMedia('(hover: hover)').matches ? Notification.permission : 'none';

const MAX_NOTIFICATIONS = 3;

/** Notifies the desktop of new alerts. Like the webhook, it quotes no text, because a locked screen shows it too. */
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
      callShell('raise', {}).catch(() => undefined); // `pollDisk` reports a lost connection.
      navigate({ root, screen: 'fleet' });
    });
  }
}
