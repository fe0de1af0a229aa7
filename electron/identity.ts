// How each desktop tells this app from others, for its icon and its notifications.
import { app } from 'electron';

/** The Debian package's entry. */
const DESKTOP_ENTRY = 'steward-desktop.desktop';
/** Windows sends a click on a notification to this id. Electron would make up another at each launch. */
const TOAST_ACTIVATOR = '{6B0C7F0E-3D52-4B8A-9A41-5E27C1D9F3B6}';

/** Before `ready`. */
export function identify(): void {
  app.setName('Steward');
  if (process.platform === 'linux') app.setDesktopName(DESKTOP_ENTRY);
  if (process.platform !== 'win32') return;
  app.setToastActivatorCLSID(TOAST_ACTIVATOR);
  // Notifications need the id of a shortcut in the Start menu. Electron takes that of Squirrel's by itself.
  if (!app.isPackaged) app.setAppUserModelId(process.execPath);
}
