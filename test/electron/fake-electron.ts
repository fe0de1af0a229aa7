// As much of Electron as the shell uses. It throws where Electron's documentation demands an order of calls.
import { EventEmitter } from 'node:events';
import fs from 'node:fs';

const cancellable = (more = {}) => ({
  ...more,
  prevented: false,
  preventDefault() {
    this.prevented = true;
  },
});

export function fakeElectron({ isFirstInstance = true, platform = 'linux', isPackaged = true, pageFault = '' } = {}) {
  const seen = {
    schemes: [],
    windows: [],
    external: [],
    menu: undefined,
    handler: undefined,
    quit: false,
    flushedStorage: false,
    dialog: undefined,
    permissions: {},
    identity: {},
    paths: {},
    spellchecker: {},
    exitCode: undefined,
  };
  let isReady = false;
  let becomeReady;
  const ready = new Promise((resolve) => (becomeReady = resolve));
  const needsReady = (what) => {
    if (!isReady) throw new Error(`${what} can be used only after the app is ready`);
  };

  /** Each of these exists on only one platform. */
  const identifiers = { linux: ['setDesktopName'], win32: ['setAppUserModelId', 'setToastActivatorCLSID'] }[platform];
  const identify = (name) => (value) => {
    if (isReady) throw new Error(`${name} must come before the app is ready`);
    seen.identity[name] = value;
  };

  const app = Object.assign(new EventEmitter(), {
    setName: (name) => Object.assign(app, { name }),
    ...Object.fromEntries((identifiers ?? []).map((name) => [name, identify(name)])),
    isPackaged,
    getPath: (name) => `/${name}`,
    setPath(name, folder) {
      if (!fs.existsSync(folder)) throw new Error(`${folder} does not exist`);
      seen.paths[name] = folder;
    },
    requestSingleInstanceLock() {
      if (!seen.paths.userData) throw new Error('The lock lies in userData, which must be settled first');
      return isFirstInstance;
    },
    exit: (code) => (seen.exitCode = code),
    whenReady: () => ready,
    quit() {
      const event = cancellable();
      app.emit('before-quit', event);
      if (!event.prevented && seen.windows.every((window) => window.destroyed || !window.close())) seen.quit = true;
    },
  });

  const defaultSession = {
    setPermissionRequestHandler: (request) => Object.assign(seen.permissions, { request }),
    setPermissionCheckHandler: (check) => Object.assign(seen.permissions, { check }),
    setSpellCheckerEnabled: (enabled) => Object.assign(seen.spellchecker, { enabled }),
    setSpellCheckerLanguages: (languages) => Object.assign(seen.spellchecker, { languages }),
    flushStorageData: () => (seen.flushedStorage = true),
  };

  class BrowserWindow extends EventEmitter {
    webContents = Object.assign(new EventEmitter(), {
      session: defaultSession,
      reload: () => this.reloads++,
      executeJavaScript: async () => pageFault,
      setWindowOpenHandler: (open) => Object.assign(this, { open }),
    });
    focused = 0;
    reloads = 0;
    hidden = false;
    destroyed = false;

    constructor(public options) {
      super();
      needsReady('BrowserWindow');
      seen.windows.push(this);
    }
    async loadURL(url) {
      if (!seen.handler) throw new Error('A page was loaded before its scheme had a handler');
      Object.assign(this, { url });
    }
    isDestroyed = () => this.destroyed;
    isMinimized = () => false;
    isFullScreen = () => false;
    hide = () => (this.hidden = true);
    show() {
      this.hidden = false;
      this.focused++;
    }
    /** Returns whether the shell objected. */
    close() {
      const event = cancellable();
      this.emit('close', event);
      if (!event.prevented) this.destroy();
      return event.prevented;
    }
    destroy() {
      this.destroyed = true;
      app.emit('window-all-closed');
    }
  }

  const electron = {
    app,
    BrowserWindow,
    nativeImage: { createFromDataURL: (url) => ({ url }) },
    nativeTheme: { shouldUseDarkColors: false },
    shell: { openExternal: async (url) => seen.external.push(url) },
    session: {
      get defaultSession() {
        needsReady('session');
        return defaultSession;
      },
    },
    protocol: {
      registerSchemesAsPrivileged(schemes) {
        if (isReady || seen.schemes.length > 0)
          throw new Error('Schemes can be registered only once, before the app is ready');
        seen.schemes = schemes;
      },
      handle(scheme, handler) {
        needsReady('protocol.handle');
        if (scheme !== seen.schemes[0]?.scheme) throw new Error(`The scheme ${scheme} is not registered`);
        seen.handler = handler;
      },
    },
    Menu: { buildFromTemplate: (template) => template, setApplicationMenu: (menu) => (seen.menu = menu) },
    dialog: {
      async showOpenDialog(_window, options) {
        seen.dialog = options;
        return { canceled: false, filePaths: ['/picked'] };
      },
      async showMessageBox(_window, options) {
        seen.dialog = options;
        return { response: 0 };
      },
      showErrorBox(_title, message) {
        throw new Error(message);
      },
    },
  };

  async function start() {
    isReady = true;
    becomeReady();
    await new Promise(setImmediate);
  }
  return { electron, seen, start, cancellable };
}
