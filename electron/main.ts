// The desktop app. The order here matters: Squirrel (the Windows installer), the URL scheme, the instance lock, `ready`, the handler, the window.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { app, Menu, protocol, session } from 'electron';
import startedBySquirrel from 'electron-squirrel-startup';
import { readRecentProjects } from '../core/api/project/recent.ts';
import { createBackend } from '../core/api/server/handler.ts';
import { tryOrUndefined } from '../core/platform/disk/errors.ts';
import { readLocalSystem } from '../core/platform/environment.ts';
import type { ShellEvent } from '../shared/base/desktop-shell.ts';
import { setAppIdentity } from './identity.ts';
import { withLoginPath } from './login-path.ts';
import { buildMenuTemplate } from './menu.ts';
import { denyPermissions, isAppUrl, ORIGIN, SCHEME, stopSpellchecker } from './security.ts';
import { SmokeTest } from './smoke.ts';
import { MainWindow, showStartFailure } from './window.ts';

const smoke = process.argv.includes('--smoke') ? new SmokeTest() : undefined;
const env = smoke ? { ...process.env, STEWARD_HOME: smoke.stateFolder } : process.env;
const system = readLocalSystem(env);
const failToStart = (error: unknown): void => (smoke ? smoke.fail(error) : showStartFailure(error));

/** Chromium adds and reorders switches, and an unpackaged app gets its own path as the first argument. */
function findFolderArgument(argv: readonly string[], workingDirectory: string): string | undefined {
  const words = argv.filter((word) => !word.startsWith('-'));
  const folder = words[process.defaultApp ? 2 : 1];
  // A Linux desktop may pass a folder as a URL.
  if (folder?.startsWith('file://')) return tryOrUndefined(() => fileURLToPath(folder));
  return folder === undefined ? undefined : path.resolve(workingDirectory, folder);
}

function startApp(): void {
  // The core's thread copies `machine` at the first command, so commands wait for the PATH. The window opens at once.
  const pathLoaded = withLoginPath(env).then((fullEnv) => Object.assign(system, readLocalSystem(fullEnv)));
  const backend = createBackend({
    system,
    // A worker's file cannot be loaded from inside the archive, so the packager leaves it outside.
    workerFile: path.join(__dirname, 'worker.cjs').replace(`app.asar${path.sep}`, `app.asar.unpacked${path.sep}`),
    assetsFolder: path.join(__dirname, 'ui'),
    folder: findFolderArgument(process.argv, process.cwd()),
    desktop: {
      pickFolder: (title) => window.pickFolder(title),
      onPageLoaded() {
        window.onPageLoaded();
        void smoke?.check(backend, window);
      },
      flushed: () => window.flushed(),
      opened: () => setMenu(),
      raise: () => window.show(),
    },
  });
  const window = new MainWindow(
    `${ORIGIN}/?token=${backend.token}`,
    (event) => backend.events.emit(event),
    failToStart,
  );

  const send = (event: ShellEvent): void => window.send(event);
  const setMenu = (): void =>
    Menu.setApplicationMenu(Menu.buildFromTemplate(buildMenuTemplate(readRecentProjects(system), send)));

  app.on('second-instance', (_event, argv, workingDirectory) => {
    const folder = findFolderArgument(argv, workingDirectory);
    void app.whenReady().then(() => (folder ? send({ type: 'open', folder }) : window.show()));
  });
  app.on('open-file', (event, folder) => {
    event.preventDefault();
    void app.whenReady().then(() => send({ type: 'open', folder }));
  });
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });

  let isReadyToQuit = false;
  app.on('before-quit', (event) => {
    if (isReadyToQuit) return;
    event.preventDefault();
    void window
      .close()
      .then(() => backend.core.stop())
      .then(() => {
        isReadyToQuit = true;
        app.quit();
      });
  });

  app
    .whenReady()
    .then(() => {
      denyPermissions(session.defaultSession);
      stopSpellchecker(session.defaultSession);
      protocol.handle(SCHEME, async (request) => {
        if (!isAppUrl(request.url)) return new Response(null, { status: 404 });
        if (request.method !== 'GET') await pathLoaded;
        return backend.handle(request);
      });
      setMenu();
      window.show();
      app.on('activate', () => window.show());
    })
    .catch((error: unknown) => {
      failToStart(error);
      app.exit(1);
    });
}

setAppIdentity();
if (startedBySquirrel) {
  app.quit();
} else {
  // This folder holds the drafts and the instance lock. On a Mac, Chromium's default folder "Steward" would be the same
  // as "steward", which holds the keys.
  const profile = path.join(system.stateFolder, 'desktop');
  fs.mkdirSync(profile, { recursive: true });
  app.setPath('userData', profile);
  // Without `standard`, IndexedDB and relative URLs fail.
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
  if (app.requestSingleInstanceLock()) startApp();
  else app.quit();
}
