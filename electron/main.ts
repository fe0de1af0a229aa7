// The desktop shell. The order here matters: Squirrel, the scheme, the instance lock, `ready`, the handler, the window.
import path from 'node:path';
import { app, Menu, protocol, session } from 'electron';
import startedBySquirrel from 'electron-squirrel-startup';
import { machineFrom } from '../core/environment.ts';
import { recentProjects } from '../core/project/recent.ts';
import { createBackend } from '../core/server/handler.ts';
import type { ShellEvent } from '../shared/shell.ts';
import { folderAmong } from './arguments.ts';
import { menuTemplate } from './menu.ts';
import { denyPermissions, isAppUrl, ORIGIN, SCHEME } from './security.ts';
import { MainWindow, showStartFailure } from './window.ts';

function run(): void {
  const machine = machineFrom(process.env);
  const backend = createBackend({
    machine,
    // A worker's file cannot be loaded from inside the archive, so the packager leaves it outside.
    workerFile: path.join(__dirname, 'worker.cjs').replace(`app.asar${path.sep}`, `app.asar.unpacked${path.sep}`),
    assetsFolder: path.join(__dirname, 'ui'),
    folder: folderAmong(process.argv, process.cwd()),
    desktop: {
      pickFolder: (title) => window.pickFolder(title),
      greeted: () => window.greeted(),
      flushed: () => window.flushed(),
      opened: () => setMenu(),
    },
  });
  const window = new MainWindow(`${ORIGIN}/?token=${backend.token}`, (event) => backend.events.emit(event));

  const send = (event: ShellEvent): void => window.send(event);
  const setMenu = (): void =>
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(recentProjects(machine), send)));

  app.on('second-instance', (_event, argv, workingDirectory) => {
    const folder = folderAmong(argv, workingDirectory);
    void app.whenReady().then(() => (folder ? send({ type: 'open', folder }) : window.show()));
  });
  app.on('open-file', (event, folder) => {
    event.preventDefault();
    void app.whenReady().then(() => send({ type: 'open', folder }));
  });
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });

  let finished = false;
  app.on('before-quit', (event) => {
    if (finished) return;
    event.preventDefault();
    void window
      .close()
      .then(() => backend.core.stop())
      .then(() => {
        finished = true;
        app.quit();
      });
  });

  app
    .whenReady()
    .then(() => {
      denyPermissions(session.defaultSession);
      protocol.handle(SCHEME, (request) =>
        isAppUrl(request.url) ? backend.handle(request) : new Response(null, { status: 404 }),
      );
      setMenu();
      window.show();
      app.on('activate', () => window.show());
    })
    .catch((error: unknown) => {
      showStartFailure(error);
      app.exit(1);
    });
}

// The name decides where drafts are kept, so it must be the same packaged and unpackaged.
app.setName('Steward');
if (startedBySquirrel) {
  app.quit();
} else {
  // Without `standard`, IndexedDB and relative URLs fail.
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
  if (app.requestSingleInstanceLock()) run();
  else app.quit();
}
