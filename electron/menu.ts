import type { MenuItemConstructorOptions as Item } from 'electron';
import type { RecentProject } from '../core/api/project/recent.ts';
import type { MenuAction, ShellEvent } from '../shared/base/desktop-shell.ts';

const SEPARATOR: Item = { type: 'separator' };

export function buildMenuTemplate(recent: readonly RecentProject[], send: (event: ShellEvent) => void): Item[] {
  const isMac = process.platform === 'darwin';
  const item = (label: string, action: MenuAction, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => send({ type: 'menu', action }),
  });
  // A single & would underline the next letter.
  const recentItems = recent.map(({ root }): Item => ({
    label: root.replaceAll('&', '&&'),
    click: () => send({ type: 'open', folder: root }),
  }));

  return [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('Open a Folder…', 'open-folder', 'CmdOrCtrl+O'),
        { label: 'Open Recent', enabled: recentItems.length > 0, submenu: recentItems },
        item('New Fleet…', 'new-fleet'),
        item('Try the Sample', 'sample'),
        SEPARATOR,
        item('Save', 'save', 'CmdOrCtrl+S'),
        item('Deploy…', 'deploy'),
        SEPARATOR,
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    {
      label: '&Edit',
      submenu: [
        // The undo roles would go to Chromium's history, and the editor keeps its own.
        item('Undo', 'undo', 'CmdOrCtrl+Z'),
        item('Redo', 'redo', 'Shift+CmdOrCtrl+Z'),
        SEPARATOR,
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' },
        SEPARATOR,
        item('Find…', 'find', 'CmdOrCtrl+F'),
      ],
    },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
    {
      role: 'help',
      submenu: [item('Commands…', 'palette', 'CmdOrCtrl+K'), item('Keyboard Shortcuts', 'shortcuts', 'CmdOrCtrl+/')],
    },
  ];
}
