import fs from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { Sandbox } from './sandbox.ts';
import { serve } from './serve.ts';

export { expect };

export const button = (page, name) => page.getByRole('button', { name, exact: typeof name === 'string' });
export const editorIn = (page) => page.locator('.ProseMirror:visible');
export const lineWith = (page, text) => editorIn(page).locator('.line', { hasText: text });
export const screen = (page, name) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name }).click();

/** Puts the caret at the end of a line, and waits until the editor knows. */
export async function caretAfter(page, text) {
  await lineWith(page, text).click({ position: { x: 56, y: 13 } });
  await press(page, 'End');
}

/** The editor reads a key's new selection from an event of its own, which comes a moment later. */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  }
}

export async function save(page) {
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByRole('status').filter({ hasText: 'Saved', visible: true })).toBeVisible();
}

export const test = base.extend<{
  box: Sandbox;
  bytes: (file: string) => string;
  open: (...args: string[]) => Promise<URL>;
}>({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  async box({}, provide) {
    const box = new Sandbox();
    await provide(box);
    box.remove();
  },

  bytes: ({ box }, provide) => provide((file) => fs.readFileSync(box.path(file), 'latin1')),

  /** Starts the app on a folder. Any uncaught error, or anything that the security policy blocks, fails the test. */
  async open({ box, page }, provide) {
    const [servers, errors] = [[], []];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on(
      'console',
      (message) => /Content Security Policy|script-src/.test(message.text()) && errors.push(message.text()),
    );
    await provide(async (...args) => {
      servers.push(await serve(box, args));
      await page.goto(servers.at(-1).url.href);
      return servers.at(-1).url;
    });
    await Promise.all(servers.map((server) => server.stop()));
    expect(errors).toEqual([]);
  },
});
