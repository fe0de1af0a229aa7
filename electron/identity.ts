// The ids that each desktop uses to match the app with its icon and its notifications.
import { app } from 'electron';

/** The name of the desktop entry in the Debian package. */
const DESKTOP_ENTRY = 'steward-desktop.desktop';
/** Windows sends clicks on notifications to this id. By default Electron generates a new one at each launch. */
const TOAST_ACTIVATOR = '{6B0C7F0E-3D52-4B8A-9A41-5E27C1D9F3B6}';

/** Must be called before `ready`. */
export function setAppIdentity(): void {
  app.setName('Steward');
  if (process.platform === 'linux') app.setDesktopName(DESKTOP_ENTRY);
  if (process.platform !== 'win32') return;
  app.setToastActivatorCLSID(TOAST_ACTIVATOR);
  // Notifications need the id of a Start menu shortcut. A packaged app gets it from Squirrel's shortcut automatically.
  if (!app.isPackaged) app.setAppUserModelId(process.execPath);
}
