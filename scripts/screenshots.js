// Takes the manual's screenshots from the sample fleet, in a temporary home folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';
import { findChromium } from './chromium.js';
import { ROOT } from './tools.js';

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'steward-'));
const server = spawn(process.execPath, [path.join(ROOT, 'dist/steward.cjs'), 'open', '--no-browser', '--port', '0'], {
  env: { PATH: process.env.PATH, HOME: home, STEWARD_HOME: home },
});
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 760 } });
  /** @type {(name: string, shows: string) => Promise<void>} */
  const capture = async (name, shows) => {
    for (const text of [shows, 'Checked just now']) await page.getByText(text).first().waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: path.join(ROOT, 'docs/images', `${name}.png`), animations: 'disabled' });
  };

  await page.goto(String(await once(createInterface(server.stdout), 'line')));
  await page.getByRole('button', { name: 'Try the sample' }).click();
  await capture('fleet', 'Needs you');
  await page.getByRole('button', { name: 'Files', exact: true }).click();
  await capture('files', 'The agent reads nothing');
  await page.getByRole('button', { name: 'Boot', exact: true }).click();
  await capture('boot', 'Load order');
  await page.getByLabel('Who gets this?').fill('backups run at');
  await capture('trace', 'It does not reach');
  await page.getByRole('button', { name: 'Make it fit…' }).click();
  await capture('fit', 'A pointer stays');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.getByRole('button', { name: 'Inbox' }).click();
  await page.getByRole('list', { name: 'ops' }).getByRole('button', { name: 'MEMORY.md' }).click();
  await capture('inbox', 'The cut starts here');
  await page.getByRole('button', { name: 'Constraints' }).click();
  await page.getByLabel('The action to try').fill('ssh db1 "dropdb -h orders-live shop"');
  await capture('constraints', 'It matches the command');
} finally {
  await browser.close();
  server.kill();
  await once(server, 'exit');
  fs.rmSync(home, { recursive: true });
}
