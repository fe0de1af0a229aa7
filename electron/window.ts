import { app, BrowserWindow, dialog, Menu, nativeImage, nativeTheme } from 'electron';
import type { ShellEvent } from '../shared/base/desktop-shell.ts';
import { messageOf } from '../shared/base/errors.ts';
import icon from './icons/icon.png?inline';
import { confine } from './security.ts';

/** A page that has hung must not keep the app from quitting. Its drafts are on disk up to the last keystroke or so. */
const FLUSH_PATIENCE_MS = 3_000;

export function showStartFailure(error: unknown): void {
  dialog.showErrorBox(
    'Steward could not start',
    `${messageOf(error)}\n\nRun \`steward open\` to use it in the browser instead.`,
  );
}

export class MainWindow {
  #window: BrowserWindow | undefined;
  #closing: Promise<void> | undefined;
  #onFlushed: (() => void) | undefined;
  /** Events for a page that is still loading, as when a folder is opened with no window. Absent once it has loaded. */
  #early: ShellEvent[] | undefined = [];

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
      // Elsewhere the packaged program carries it.
      icon: process.platform === 'linux' ? nativeImage.createFromDataURL(icon) : undefined,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#18191b' : '#ffffff',
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false, spellcheck: false },
    });
    confine(window.webContents);
    // The page objects to a reload only while a draft is being written, and Electron would show no dialog for that.
    window.webContents.on('will-prevent-unload', (event) => {
      const buttons = ['Stay', 'Leave'];
      if (
        dialog.showMessageBoxSync(window, { message: 'A draft has not been stored yet.', buttons, cancelId: 0 }) === 1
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
      // On a Mac the app stays, and it is the page that pulls and notifies. Hiding a full screen would leave it black.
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

  /** It is the page that pulls and notifies, so one that has died must not stay blank, or hidden. */
  async #recover(window: BrowserWindow, reason: string): Promise<void> {
    this.#early = [];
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
    if (this.#early) this.#early.push(event);
    else this.emit(event);
  }

  greeted(): void {
    for (const event of this.#early ?? []) this.emit(event);
    this.#early = undefined;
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
      setTimeout(resolve, FLUSH_PATIENCE_MS);
      this.emit({ type: 'flush' });
    }).then(() => {
      window.webContents.session.flushStorageData();
      this.#window = this.#closing = this.#onFlushed = undefined;
      this.#early = [];
      window.destroy();
    });
    return this.#closing;
  }

  async pickFolder(title: string): Promise<string | undefined> {
    if (!this.#window) return undefined;
    // OpenClaw keeps its workspaces in a hidden folder.
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      title,
      // Electron's own choice is the downloads.
      defaultPath: app.getPath('home'),
      properties: ['openDirectory', 'createDirectory', 'showHiddenFiles'],
    });
    return filePaths[0];
  }
}
