import fs from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from '../../scripts/chromium.js';
import { button, caretAfter, editorIn, expect, lineWith, press, save, test } from '../support/app.ts';
import { serve } from '../support/serve.ts';

const TEXT = '- The limit is 100.\n- Middle.\n- Last.\n';

async function typeAfter(page, line, text) {
  await caretAfter(page, line);
  await page.keyboard.type(text);
  await expect(page.getByText('Draft kept')).toBeVisible();
}

test('a draft survives a reload, and is nowhere on disk until it is saved', async ({ page, box, open }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  await typeAfter(page, 'Middle.', ' Mine.');
  await page.reload();
  await expect(lineWith(page, 'Middle. Mine.')).toHaveCount(1);
  expect(box.read('ws/SOUL.md')).toBe(TEXT);
  await save(page);
  expect(box.read('ws/SOUL.md')).toBe(TEXT.replace('Middle.', 'Middle. Mine.'));
});

test('a draft survives the browser being killed, and merges with changes made on disk meanwhile', async ({ box }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  const server = await serve(box, ['ws']);
  const launch = async () => {
    const context = await chromium.launchPersistentContext(box.path('profile'), { executablePath: findChromium() });
    const page = await context.newPage();
    await page.goto(server.url.href);
    return { context, page };
  };

  const first = await launch();
  await typeAfter(first.page, 'Middle.', ' Mine.');
  const { processInfo } = await (
    await first.context.browser().newBrowserCDPSession()
  ).send('SystemInfo.getProcessInfo');
  const closed = first.context.waitForEvent('close');
  for (const { id } of processInfo.filter(({ type }) => type === 'browser')) process.kill(id, 'SIGKILL');
  await closed;
  box.edit('ws/SOUL.md', (text) => `${text}- The agent’s.\n`);

  const second = await launch();
  await expect(lineWith(second.page, 'Middle. Mine.')).toHaveCount(1);
  await save(second.page);
  expect(box.read('ws/SOUL.md')).toBe(`${TEXT.replace('Middle.', 'Middle. Mine.')}- The agent’s.\n`);
  await second.context.close();
  await server.stop();
});

test('a change on disk merges into the draft; the caret stays, and undo reverts only the user’s typing', async ({
  page,
  box,
  open,
}) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  await typeAfter(page, 'Middle.', ' Mine');
  box.write({ 'ws/SOUL.md': `- First.\n${TEXT.replace('Last.', 'Later.')}` });
  await expect(lineWith(page, 'Later.')).toBeVisible();
  await page.keyboard.type('!');
  await expect(lineWith(page, 'Middle. Mine!')).toBeVisible();
  await press(page, ...Array(6).fill('ControlOrMeta+z'));
  await expect(editorIn(page)).toHaveText('- First.- The limit is 100.- Middle.- Later.');
});

test('a real conflict asks the user, and text typed before the answer is kept', async ({ page, box, open }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  await typeAfter(page, 'limit', ' Or 50.');
  box.write({ 'ws/SOUL.md': TEXT.replace('100', '500') });
  const dialog = page.getByRole('dialog', { name: 'SOUL.md changed on disk' });
  await expect(dialog.getByRole('region', { name: 'On disk' })).toHaveText('- The limit is 500.');
  await button(dialog, 'Cancel').click();

  await typeAfter(page, 'Last.', ' Meanwhile.');
  await page.keyboard.press('ControlOrMeta+s');
  await button(dialog, 'Use the text on disk').click();
  expect(box.read('ws/SOUL.md')).toBe(TEXT.replace('100', '500'));
  await button(dialog, 'Merge').click();
  await save(page);
  expect(box.read('ws/SOUL.md')).toBe('- The limit is 500.\n- Middle.\n- Last. Meanwhile.\n');
});

test('a draft survives the deletion of its file, and saving restores the file', async ({ page, box, open }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  await typeAfter(page, 'Last.', ' Mine.');
  fs.rmSync(box.path('ws/SOUL.md'));
  await expect(page.getByText('no longer on disk')).toBeVisible();
  await save(page);
  expect(box.read('ws/SOUL.md')).toBe(TEXT.replace('Last.', 'Last. Mine.'));
});

test('a second tab waits for the draft, and gets it once', async ({ page, context, box, open }) => {
  box.write({ 'ws/SOUL.md': TEXT });
  await open('ws');
  await typeAfter(page, 'Last.', ' Mine.');
  const second = await context.newPage();
  await second.goto(page.url());
  await expect(second.getByText('open in another window')).toBeVisible();
  await page.close();
  await expect(editorIn(second)).toHaveText('- The limit is 100.- Middle.- Last. Mine.');
});
