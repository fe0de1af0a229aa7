import fs from 'node:fs';
import { button, caretAfter, editorIn, expect, lineWith, save, screen, test } from '../support/app.ts';

const SOUL = 'Soul\n====\n\n- Speak plainly.\n- Tell the truth.\n';
const openFile = (page, name) =>
  button(page.getByRole('navigation', { name: 'Files' }), new RegExp(`^${name}`)).click();
const selected = (page) => page.getByRole('option', { selected: true }).and(page.locator('[cmdk-item]'));

async function inMenu(page, item) {
  await button(page, 'More for this file').click();
  await page.getByRole('menuitem', { name: item }).click();
}

async function inPalette(page, typed) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to or do' }).fill(typed);
}

async function startFleet(box) {
  box.write({ 'ws/SOUL.md': SOUL, 'ws/AGENTS.md': '# Agents\n' });
  await box.json(['init', 'fleet']);
  await box.json(['add', 'ops', '--from', box.path('ws'), '--runtime', 'openclaw@2026.3.22'], { cwd: 'fleet' });
}

test('going back to a deleted or renamed file shows its text, and saving brings that back', async ({
  page,
  box,
  open,
}) => {
  await startFleet(box);
  await open('fleet');
  await screen(page, 'Files');
  for (const how of ['Delete', 'Rename…']) {
    for (const name of ['SOUL.md', 'AGENTS.md', 'SOUL.md']) await openFile(page, name);
    await expect(lineWith(page, 'Speak plainly')).toBeVisible();
    await inMenu(page, how);
    if (how !== 'Delete') {
      await page.getByLabel('New name').fill('OLD.md');
      await page.keyboard.press('Enter');
    }
    await expect(page.getByText(`${how.replace('…', '')}d SOUL.md`)).toBeVisible();
    await page.evaluate(() => history.go(-2));
    await expect(page.getByText('Saving brings it back')).toBeVisible();
    await save(page);
    expect(box.read('fleet/agents/ops/SOUL.md')).toBe(SOUL);
  }

  await page.evaluate(() => (location.hash = location.hash.replace('SOUL.md', 'NEVER.md')));
  await expect(page.getByText('This file is not on disk')).toBeVisible();
  await expect(button(page, 'Save')).toBeDisabled();
});

test('the palette never preselects a destructive action, and a plain folder’s deleted file is restored', async ({
  page,
  box,
  open,
}) => {
  box.write({ 'ws/SOUL.md': SOUL, 'ws/AGENTS.md': '# Agents\n' });
  await open('ws');
  await openFile(page, 'SOUL.md');
  await caretAfter(page, 'Speak plainly');
  await page.keyboard.type('!');
  for (const typed of ['de', 'delete this file', 'di', 'discard the draft']) {
    await inPalette(page, typed);
    await expect(page.getByRole('option', { name: /^(?:Delete this file|Discard the draft)/ }).first()).toBeVisible();
    await expect(selected(page)).not.toHaveText(/^(?:Delete|Discard)/);
    await page.keyboard.press('Escape');
  }
  for (const [typed, done] of [
    ['discard the draft', 'The draft was discarded.'],
    ['delete this file', 'Deleted SOUL.md.'],
  ]) {
    await inPalette(page, typed);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect(page.getByText(done)).toBeVisible();
  }

  await page.reload();
  await screen(page, 'History');
  await button(page, 'See what Steward replaced or deleted').click();
  await expect(page.locator('.version-detail .added').last()).toHaveText('- Tell the truth.');
  await button(page, 'Restore this text').click();
  await expect.poll(() => fs.existsSync(box.path('ws/SOUL.md')) && box.read('ws/SOUL.md')).toBe(SOUL);
});

test('discarding a draft during a conflict leaves the text on disk', async ({ page, box, open }) => {
  box.write({ 'ws/SOUL.md': SOUL });
  await open('ws');
  const putOff = () => button(page.getByRole('dialog', { name: /changed on disk/ }), 'Cancel').click();
  const expectSaved = async (text) => {
    await expect(editorIn(page)).toContainText(text);
    await expect(page.getByRole('status').filter({ hasText: 'Saved' })).toBeVisible();
    await expect(page.getByText('Choose what to keep')).toHaveCount(0);
  };
  await caretAfter(page, 'Speak plainly');
  await page.keyboard.type('!');
  box.write({ 'ws/SOUL.md': SOUL.replace('plainly', 'softly') });
  await putOff();
  await inMenu(page, 'Discard the draft');
  await expectSaved('Speak softly.');

  await button(page, 'Undo').click();
  await expect(page.getByText('Choose what to keep')).toBeVisible();
  await caretAfter(page, 'Speak plainly.!');
  await page.keyboard.press('Backspace');
  await expectSaved('Speak softly.');
});

test('the palette pins and traces, and “Go to line” goes there each time', async ({ page, box, open }) => {
  await startFleet(box);
  await open('fleet');
  await screen(page, 'Files');
  await openFile(page, 'SOUL.md');
  for (let round = 0; round < 2; round++) {
    await caretAfter(page, 'Speak plainly');
    await inPalette(page, 'trace');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog', { name: 'Trace' }).getByRole('searchbox').fill('Tell the truth');
    await button(page, 'Go to line 5').click();
    await expect.poll(() => page.evaluate(() => getSelection().toString())).toBe('- Tell the truth.');
  }
  await inPalette(page, 'pin');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: /Pin/ })).toContainText(/Tell the truth\..*Soul/);
});

test('a file that is too long to edit updates when it changes on disk', async ({ page, box, open }) => {
  const long = '\n'.repeat(20_001);
  box.write({ 'ws/SOUL.md': `First.${long}` });
  await open('ws');
  await expect(page.locator('pre.prompt')).toContainText('First.');
  box.write({ 'ws/SOUL.md': `Second.${long}` });
  await expect(page.locator('pre.prompt')).toContainText('Second.');
  box.write({ 'ws/SOUL.md': SOUL });
  await expect(lineWith(page, 'Speak plainly')).toBeVisible();
});

test('a restore and a rollback are refused if there is an unseen edit, and then show that edit', async ({
  page,
  box,
  open,
}) => {
  await startFleet(box);
  const file = 'fleet/agents/ops/SOUL.md';
  await open('fleet');
  await screen(page, 'Files');
  await openFile(page, 'SOUL.md');
  await caretAfter(page, 'Speak plainly');
  await page.keyboard.type('!');
  await save(page);
  await inMenu(page, 'History');
  await button(page.getByRole('navigation', { name: 'Versions' }), /Imported/).click();
  await expect(page.locator('.version-detail .added').first()).toHaveText('Soul');
  box.edit(file, (text) => `${text}- Unseen.\n`);
  await button(page, 'Restore this version').click();
  await expect(page.getByRole('alert')).toContainText('has changed since it was shown');
  await expect(page.locator('.version-detail .added').last()).toHaveText('- Unseen.');
  await button(page, 'Restore this version').click();
  await expect.poll(() => box.read(file)).toBe(SOUL);
  await button(page, 'Undo').click();
  await expect.poll(() => box.read(file)).toContain('Unseen');

  await button(page.getByRole('navigation', { name: 'Histories' }), 'ops').click();
  await button(page, 'Roll back to this…').last().click();
  const removed = page.getByRole('dialog').locator('.removed').last();
  await expect(removed).toHaveText('- Unseen.');
  box.edit(file, (text) => `${text}- Later.\n`);
  await button(page, 'Roll back, then deploy…').click();
  await expect(removed).toHaveText('- Later.');
  expect(box.read(file)).toContain('Later');
});
