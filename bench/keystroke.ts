// Times a keystroke in the middle of a 200 KB file, in Chromium. All work on the page's thread counts, including previews.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import { formatNumber } from '../shared/base/text/format.ts';
import { median, type BenchResult } from './measure.ts';
import { generateNotes } from './preview.ts';
import { Rig, STEWARD } from './rig.ts';

const [WARM_UPS, ROUNDS] = [1, 5];
/** About 80 words a minute. */
const BETWEEN_KEYS_MS = 150;
/** Long enough for any delayed work to finish. */
const PAUSE_MS = 600;
const BURSTS = { 'While typing a sentence': 25, 'A lone key, with a whole preview': 1 };

/** Returns a function that types some keys, and returns the page's busy time per key. */
async function prepareTyping(page: Page): Promise<(keys: number) => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async (): Promise<number> =>
    ((await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN) *
    1_000;
  await page.locator('.ProseMirror .line', { hasText: 'Fact 1 of topic 120:' }).click();
  return async (keys) => {
    const before = await busy();
    for (let key = 0; key < keys; key++) await Promise.all([page.keyboard.press('x'), sleep(BETWEEN_KEYS_MS)]);
    await sleep(PAUSE_MS);
    return ((await busy()) - before) / keys;
  };
}

async function openBarePage(browser: Browser, text: string): Promise<Page> {
  const page = await browser.newPage();
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === '/text.md' ? { body: text } : { path: path.join(import.meta.dirname, 'bare', pathname) },
    );
  });
  await page.goto('http://localhost/index.html');
  return page;
}

export async function benchKeystroke(): Promise<BenchResult[]> {
  const [rig, text] = [new Rig(), generateNotes(200_000)];
  rig.write('ops/MEMORY.md', text);
  rig.add('ops', 'openclaw@2026.9.6');
  rig.inFleet('deploy');
  const server = spawn(process.execPath, [STEWARD, 'open', rig.fleet, '--no-browser', '--port', '0'], { env: rig.env });
  const { chromium } = await import('@playwright/test');
  const browser = await chromium.launch({ executablePath: process.env.STEWARD_CHROMIUM });
  try {
    const app = await browser.newPage({ viewport: { width: 1440, height: 760 } });
    await app.goto(`${String(await once(createInterface(server.stdout), 'line'))}#/files`);
    await app.getByText('Checked just now').waitFor();
    const typists = [await prepareTyping(app), await prepareTyping(await openBarePage(browser, text))];
    const rows: BenchResult[] = [];
    let typed = 0;
    for (const [work, keys] of Object.entries(BURSTS)) {
      const times = typists.map((): number[] => []);
      for (let round = 0; round < WARM_UPS + ROUNDS; round++, typed += keys)
        for (const [at, type] of typists.entries()) times[at]?.push(await type(keys));
      await app.getByText(`${formatNumber(text.length + typed)} characters`).waitFor();
      const [milliseconds = NaN, baseline = NaN] = times.map((each) => median(each.slice(WARM_UPS)));
      rows.push({ work, milliseconds, baseline });
    }
    return rows;
  } finally {
    await browser.close();
    server.kill();
    await once(server, 'exit');
  }
}
