// The built main bundle, with its real worker and page, against a fake `electron`.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { compileFunction } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../support/sandbox.ts';
import { World } from '../support/world.ts';
import { fakeElectron } from './fake-electron.ts';

const MAIN = path.join(ROOT, 'dist/main.cjs');

async function launch({ args = [], shell = '', ...options } = {}) {
  const world = new World();
  world.write({ 'ws/SOUL.md': 'Soul.\n' });
  if (shell) fs.writeFileSync(world.path('shell'), `#!/bin/sh\n${shell}\n`, { mode: 0o755 });
  const fake = fakeElectron(options);
  const { electron, seen } = fake;
  const real = createRequire(MAIN);
  const own = Object.create(process, {
    argv: { value: ['steward-desktop', '--some-switch', ...args, world.path('ws')] },
    env: { value: { ...world.env('laptop'), SHELL: shell && world.path('shell'), GIT_SSH_COMMAND: 'false' } },
    platform: { value: options.platform ?? 'linux' },
    stdout: { value: {} },
  });
  const main = compileFunction(fs.readFileSync(MAIN, 'utf8'), [
    'require',
    'exports',
    '__filename',
    '__dirname',
    'process',
  ]);
  main((name) => (name === 'electron' ? electron : real(name)), {}, MAIN, path.dirname(MAIN), own);
  await fake.start();

  const [window] = seen.windows;
  async function post(route, input) {
    const headers = { 'x-steward-token': new URL(window.url).searchParams.get('token') };
    const response = await seen.handler(
      new Request(`app://steward/${route}`, { method: 'POST', headers, body: JSON.stringify(input) }),
    );
    return (await response.json()).result;
  }
  onTestFinished(async () => {
    electron.app.quit();
    if (window) await post('shell/flushed', {});
  });
  const menuItem = (label) => seen.menu.flatMap((menu) => menu.submenu ?? []).find((item) => item.label === label);
  return { ...fake, world, window, post, menuItem };
}

test('it opens one sandboxed window on its own scheme, and serves the app and the core there', async () => {
  const { seen, window, post, world } = await launch();
  expect(seen.schemes).toEqual([
    { scheme: 'app', privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
  expect(window.options.webPreferences).toEqual({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    spellcheck: false,
  });
  expect(await (await seen.handler(new Request(window.url))).text()).toContain('<title>Steward');
  expect((await seen.handler(new Request('app://other/'))).status).toBe(404);
  expect(await post('shell/hello', {})).toMatchObject({ desktop: true, folder: world.path('ws') });
  expect(await post('api/files.read', { root: world.path('ws'), path: 'SOUL.md' })).toEqual({ text: 'Soul.\n' });
});

test('the window cannot navigate away, only web links open, and only copying and notifications are permitted', async () => {
  const { seen, window, cancellable } = await launch();
  const navigates = (url) => {
    const event = cancellable({ url });
    window.webContents.emit('will-navigate', event);
    return !event.prevented;
  };
  expect(['app://steward/', 'app://steward.example/', 'https://example.com/', 'file:///x'].map(navigates)).toEqual([
    true,
    false,
    false,
    false,
  ]);
  for (const url of ['https://example.com/a', 'file:///x', 'javascript:1'])
    expect(window.open({ url })).toEqual({ action: 'deny' });
  expect(seen.external).toEqual(['https://example.com/a']);
  for (const [permission, allowed] of [
    ['media', false],
    ['clipboard-sanitized-write', true],
    ['notifications', true],
  ]) {
    expect([
      seen.permissions.check(null, permission),
      seen.permissions.request(null, permission, (answer) => answer),
    ]).toEqual([allowed, allowed]);
  }
});

test('the menus reach the page, list recent folders, and keep the clipboard roles', async () => {
  const { seen, post, world, menuItem } = await launch();
  await post('shell/hello', {});
  expect(menuItem('Open Recent').enabled).toBe(false);
  await post('api/project.read', { root: world.path('ws'), remember: true });
  await post('shell/opened', {});
  menuItem('Open Recent').submenu[0].click();
  menuItem('Undo').click();
  expect((await post('shell/events', { cursor: 0 })).events).toEqual([
    { type: 'open', folder: world.path('ws') },
    { type: 'menu', action: 'undo' },
  ]);
  expect(seen.menu.flatMap((menu) => menu.submenu ?? []).map((item) => item.role)).toEqual(
    expect.arrayContaining(['cut', 'copy', 'paste', 'selectAll']),
  );

  expect(await post('shell/pickFolder', { title: 'Open a folder' })).toEqual({ folder: '/picked' });
  expect(seen.dialog).toMatchObject({ defaultPath: '/home', properties: expect.arrayContaining(['openDirectory']) });
});

test('a second launch hands its folder to the first, even while that is loading, and quits', async () => {
  const { electron, window, post } = await launch();
  electron.app.emit('second-instance', {}, ['steward-desktop', '--flag', 'ops'], '/srv');
  await new Promise(setImmediate);
  const { cursor } = await post('shell/hello', {});
  expect([(await post('shell/events', { cursor })).events, window.focused]).toEqual([
    [{ type: 'open', folder: path.resolve('/srv/ops') }],
    2,
  ]);

  const second = await launch({ isFirstInstance: false });
  expect([second.seen.quit, second.seen.windows]).toEqual([true, []]);
});

test.each([
  ['quitting', ({ electron }) => electron.app.quit()],
  ['closing the window', ({ window }) => window.close()],
])('%s waits until the page has stored its drafts', async (_, leave) => {
  const launched = await launch();
  const { seen, window, post } = launched;
  leave(launched);
  expect([(await post('shell/events', { cursor: 0 })).events, window.destroyed, seen.quit]).toEqual([
    [{ type: 'flush' }],
    false,
    false,
  ]);
  await post('shell/flushed', {});
  await vi.waitFor(() => expect([window.destroyed, seen.flushedStorage]).toEqual([true, true]));
  await vi.waitFor(() => expect(seen.quit).toBe(true));
});

test('it has its icon, its own profile and no spellchecker, and identifies itself to each desktop', async () => {
  const { seen, window, world } = await launch();
  expect(window.options.icon.url).toMatch(/^data:image\/png;base64,iVBOR/);
  expect(seen).toMatchObject({
    identity: { setDesktopName: 'steward-desktop.desktop' },
    paths: { userData: path.join(world.env('laptop').STEWARD_HOME, 'desktop') },
    spellchecker: { enabled: false, languages: [] },
  });
  const identityOf = async (isPackaged) => Object.keys((await launch({ platform: 'win32', isPackaged })).seen.identity);
  expect(await identityOf(true)).toEqual(['setToastActivatorCLSID']);
  expect(await identityOf(false)).toEqual(['setToastActivatorCLSID', 'setAppUserModelId']);
});

test('the core finds a git that only the login shell has on its PATH', async () => {
  const { world, post } = await launch({ shell: 'echo Welcome; PATH="${0%/*}/bin:$PATH"; eval "$4"' });
  world.write({ 'bin/git': '#!/bin/sh\necho "the login shell’s git" >&2; exit 1\n' });
  fs.chmodSync(world.path('bin/git'), 0o755);
  const root = world.path('fleet');
  await world.call('fleet.create', { folder: root });
  fs.appendFileSync(path.join(root, 'steward.yaml'), 'remote: git@localhost:fleet.git\n');
  expect(JSON.stringify(await post('api/sync.pull', { root }))).toContain('the login shell’s git');
});

test('a login shell that fails leaves the app working', async () => {
  const { post } = await launch({ shell: 'exit 1' });
  expect(await post('shell/hello', {})).toMatchObject({ desktop: true });
});

test('on a Mac, closing hides the window, and its page keeps pulling and can show it again', async () => {
  const { electron, seen, window, post } = await launch({ platform: 'darwin' });
  window.close();
  expect([window.hidden, window.destroyed]).toEqual([true, false]);
  electron.app.emit('activate');
  expect([window.hidden, seen.windows.length]).toEqual([false, 1]);
  window.close();
  await post('shell/raise', {});
  expect(window.hidden).toBe(false);
});

test('a crashed page is reported, even in a hidden window, and is reloaded', async () => {
  const { seen, window } = await launch({ platform: 'darwin' });
  window.close();
  window.webContents.emit('render-process-gone', {}, { reason: 'oom' });
  await vi.waitFor(() => expect(window.reloads).toBe(1));
  expect([window.hidden, seen.dialog.message]).toEqual([false, 'Steward’s window has stopped (oom).']);
});

test('the page stores its drafts when Windows logs off', async () => {
  const { window, post } = await launch({ platform: 'win32' });
  window.emit('query-session-end');
  expect((await post('shell/events', { cursor: 0 })).events).toEqual([{ type: 'flush' }]);
});

test.each([
  ['', 0, 'passed'],
  ['the page is blank', 1, 'failed: the page is blank'],
])('--smoke exits with what it found (%s), and leaves nothing', async (pageFault, code, words) => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  onTestFinished(() => log.mockRestore());
  const { seen, post, world } = await launch({ args: ['--smoke'], pageFault });
  await post('shell/hello', {});
  await vi.waitFor(() => expect(seen.exitCode).toBe(code), 10_000);
  expect(log).toHaveBeenCalledWith(expect.stringContaining(words));
  expect([seen.paths.userData, world.env('laptop').STEWARD_HOME].filter(fs.existsSync)).toEqual([]);
});
