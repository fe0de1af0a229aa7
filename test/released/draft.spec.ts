// A draft, as the release that froze format 1 left it in the browser's storage.
import fs from 'node:fs';
import { caretAfter, editorIn, expect, save, test } from '../support/app.ts';

const FIXTURE = new URL('draft-1.json', import.meta.url);
const TEXT = '\ufeff# Soul\r\n\r\nBe brief.\r\n\r\nBe kind.\r\n';

test('a format 1 draft opens intact, merges with changes on disk, and saves', async ({ page, box, open, context }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  const { origin, href } = await open('ws');
  await expect(editorIn(page)).toContainText('Be brief.');
  if (process.env.STEWARD_FREEZE && !fs.existsSync(FIXTURE)) {
    await caretAfter(page, 'Be brief.');
    await page.keyboard.type(' Très bref.');
    await expect(page.getByText('Draft kept')).toBeVisible();
    const { origins } = await context.storageState({ indexedDB: true });
    fs.writeFileSync(FIXTURE, JSON.stringify(origins).replaceAll(box.root, '{root}').replaceAll(origin, '{origin}'));
  }

  await page.goto('about:blank');
  const stored = fs.readFileSync(FIXTURE, 'utf8').replaceAll('{root}', box.root).replaceAll('{origin}', origin);
  await context.setStorageState({ cookies: [], origins: JSON.parse(stored) });
  box.edit('ws/SOUL.md', (text) => text.replace('kind', 'fair'));
  await page.goto(href);
  await expect(editorIn(page)).toContainText(/Très bref.*Be fair/);
  await save(page);
  expect(box.read('ws/SOUL.md')).toBe(TEXT.replace('brief.', 'brief. Très bref.').replace('kind', 'fair'));
});

test('a draft of a newer format is named, and left as it is', async ({ page, box, open }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  const name = `steward:draft:99:${box.path('ws')}/SOUL.md`;
  await page.evaluate((it) => new Promise((done) => (indexedDB.open(it).onsuccess = () => done(0))), name);
  await page.reload();
  await expect(page.getByText('an unsaved draft of this file, in format 99')).toBeVisible();
  await expect(editorIn(page)).toContainText('Be brief.');
  expect(await page.evaluate(() => indexedDB.databases())).toContainEqual({ name, version: 1 });
});
