import { app, BrowserWindow, dialog, Menu, nativeImage, nativeTheme } from 'electron';
import type { ShellEvent } from '../shared/base/desktop-shell.ts';
import { getErrorMessage } from '../shared/base/errors.ts';
import icon from './icons/icon.png?inline';
import { restrictNavigation } from './security.ts';

/** A page that hangs must not stop the app from quitting. Its drafts are already on disk, except for the last keystrokes. */
const FLUSH_TIMEOUT_MS = 3_000;

export function showStartFailure(error: unknown): void {
  dialog.showErrorBox(
    'Steward could not start',
    `${getErrorMessage(error)}\n\nRun \`steward open\` to use it in the browser instead.`,
  );
}

export class MainWindow {
  #window: BrowserWindow | undefined;
  #closing: Promise<void> | undefined;
  #onFlushed: (() => void) | undefined;
  /** Events that wait for the page to load, such as a folder opened while there was no window. Undefined once it has loaded. */
  #queuedEvents: ShellEvent[] | undefined = [];

  constructor(
    private readonly url: string,
    private readonly emit: (event: ShellEvent) => void,
    private readonly failToStart: (error: unknown) => void,
  ) {}

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      width: 1440,
      height: 860,
      minWidth: 960,
      minHeight: 560,
      title: 'Steward',
      // On other systems the icon is part of the packaged program.
      icon: process.platform === 'linux' ? nativeImage.createFromDataURL(icon) : undefined,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191b' : '#ffffff',
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
    });
    restrictNavigation(window.webContents);
    // The page blocks a reload only while it is storing a draft or a decision. Electron shows no dialog for that by itself.
    window.webContents.on('will-prevent-unload', (event) => {
      const buttons = ['Stay', 'Leave'];
      if (
        dialog.showMessageBoxSync(window, {
          message: 'A draft or decision is not saved yet.',
          buttons,
          cancelId: 0,
        }) === 1
      )
        event.preventDefault();
    });
    window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
      const roles = isEditable
        ? (['cut', 'copy', 'paste', 'selectAll'] as const)
        : selectionText
          ? (['copy'] as const)
          : [];
      if (roles.length > 0) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
    });
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit' && !this.#closing) void this.#recover(window, reason);
    });
    window.on('close', (event) => {
      event.preventDefault();
      // On a Mac the app keeps running, and needs the page to pull and notify. Hiding a full-screen window would leave a black screen.
      if (process.platform === 'darwin' && !window.isFullScreen()) window.hide();
      else void this.close();
    });
    // Windows logs off and shuts down without `before-quit`.
    window.on('query-session-end', () => this.emit({ type: 'flush' }));
    window.loadURL(this.url).catch((error: unknown) => {
      if (!window.isDestroyed()) this.failToStart(error);
    });
    return window;
  }

  /** The page pulls and shows alerts, so the user must be told when it crashes, even if the window is hidden. */
  async #recover(window: BrowserWindow, reason: string): Promise<void> {
    this.#queuedEvents = [];
    this.show();
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: `Steward’s window has stopped (${reason}).`,
      detail: 'Nothing is pulled, and no alert is shown, until it is reloaded. Your drafts are kept.',
      buttons: ['Reload', 'Quit'],
    });
    if (response === 1) app.quit();
    else if (!window.isDestroyed()) window.webContents.reload();
  }

  show(): void {
    const window = (this.#window ??= this.#create());
    if (window.isMinimized()) window.restore();
    window.show();
  }

  async evaluate(script: string): Promise<unknown> {
    return this.#window?.webContents.executeJavaScript(script);
  }

  send(event: ShellEvent): void {
    this.show();
    if (this.#queuedEvents) this.#queuedEvents.push(event);
    else this.emit(event);
  }

  onPageLoaded(): void {
    for (const event of this.#queuedEvents ?? []) this.emit(event);
    this.#queuedEvents = undefined;
  }

  flushed(): void {
    this.#onFlushed?.();
  }

  /** Closes once the page has stored its drafts. */
  close(): Promise<void> {
    const window = this.#window;
    if (!window) return Promise.resolve();
    this.#closing ??= new Promise<void>((resolve) => {
      this.#onFlushed = resolve;
      setTimeout(resolve, FLUSH_TIMEOUT_MS);
      this.emit({ type: 'flush' });
    }).then(() => {
      window.webContents.session.flushStorageData();
      this.#window = this.#closing = this.#onFlushed = undefined;
      this.#queuedEvents = [];
      window.destroy();
    });
    return this.#closing;
  }

  async pickFolder(title: string): Promise<string | undefined> {
    if (!this.#window) return undefined;
    // OpenClaw keeps its workspaces in a hidden folder.
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      title,
      // Electron's default is the downloads folder.
      defaultPath: app.getPath('home'),
      properties: ['openDirectory', 'createDirectory', 'showHiddenFiles'],
    });
    return filePaths[0];
  }
}
