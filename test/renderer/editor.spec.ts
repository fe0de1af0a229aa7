import fc from 'fast-check';
import { button, caretAfter, editorIn, expect, lineWith, press, save, test } from '../support/app.ts';
import { fileBytes, SEEDED } from '../support/arbitraries.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const openFile = (page, name) =>
  button(page.getByRole('navigation', { name: 'Files' }), new RegExp(`^${name}`)).click();

test('typing one word changes one word, in files of any bytes', async ({ page, box, bytes, open }) => {
  const cases = fc.sample(fc.tuple(fileBytes, fileBytes), { ...SEEDED, numRuns: 12 });
  const fileOf = ([before, after], word) => Buffer.concat([before, Buffer.from(word), after]);
  box.write(Object.fromEntries(cases.map((parts, at) => [`ws/case-${at}.md`, fileOf(parts, 'Tuesday')])));
  await open('ws');
  for (const [at, parts] of cases.entries()) {
    await openFile(page, `case-${at}.md`);
    await expect(page.getByRole('textbox', { name: `case-${at}.md` })).toBeVisible();
    await press(page, 'ControlOrMeta+f');
    await page.keyboard.type('tuesday');
    await press(page, 'Escape');
    await page.keyboard.type('Friday');
    await save(page);
    expect(bytes(`ws/case-${at}.md`)).toBe(fileOf(parts, 'Friday').toString('latin1'));
  }
});

for (const [name, before, keys, after] of [
  ['Enter takes its line’s ending', 'aa\r\nbb\ncc', ['Enter', 'x'], 'aa\r\nx\r\nbb\ncc'],
  ['a joined line keeps the lower one’s ending', 'aa\r\nbb\ncc', ['Delete'], 'aabb\ncc'],
  [
    'cutting and pasting everything keeps raw bytes and CRLF',
    'aa\r\n\r\nb\xff\0b\r\n',
    ['ControlOrMeta+a', 'ControlOrMeta+x', 'ControlOrMeta+v', 'x'],
    'aa\r\n\r\nb\xff\0b\r\nx',
  ],
  [
    'typing over everything keeps the BOM and CRLF',
    '\xef\xbb\xbfaa\r\nbb\r\n',
    ['ControlOrMeta+a', 'x', 'Enter', 'y'],
    '\xef\xbb\xbfx\r\ny',
  ],
  ['undo and redo', 'aa\nbb\n', ['x', 'ControlOrMeta+z', 'ControlOrMeta+Shift+z'], 'aax\nbb\n'],
] as const) {
  test(name, async ({ page, box, bytes, open }) => {
    box.write({ 'ws/SOUL.md': latin1(before) });
    await open('ws');
    await caretAfter(page, 'aa');
    await press(page, ...keys);
    await save(page);
    expect(bytes('ws/SOUL.md')).toBe(after);
  });
}

test('keys and the clipboard work across chunk boundaries in a long file, and undo keeps changes from disk', async ({
  page,
  box,
  bytes,
  open,
}) => {
  const lines = Array.from({ length: 600 }, (_, n) => `line ${n + 1}.${n === 50 ? '\r\n' : '\n'}`);
  const text = lines.join('');
  const saved = async () => (await save(page), bytes('ws/SOUL.md'));
  box.write({ 'ws/SOUL.md': text });
  await open('ws');
  await caretAfter(page, 'line 50.');
  await press(page, 'Delete', 'x');
  await expect(lineWith(page, 'line 50.xline 51.')).toBeVisible();
  box.edit('ws/SOUL.md', (old) => old.replace('line 55.', 'line 55!'));
  await expect(lineWith(page, 'line 55!')).toBeVisible();
  const merged = text.replace('line 55.', 'line 55!');
  expect(await saved()).toBe(merged.replace('line 50.\n', 'line 50.x'));
  await press(page, 'ControlOrMeta+z', 'ControlOrMeta+z');
  expect(await saved()).toBe(merged);

  await caretAfter(page, 'line 100.');
  await press(page, 'ArrowRight', 'Backspace', 'Enter', 'ArrowUp', 'a', 'ArrowDown', 'Home', 'b');
  await press(page, 'ControlOrMeta+End', 'z', 'ControlOrMeta+Home', 'y');
  const typed = `y${merged.replace('line 100.\n', 'aline 100.\nb')}z`;
  expect(await saved()).toBe(typed);

  await caretAfter(page, 'line 60.');
  await press(page, 'ControlOrMeta+Shift+End', 'ControlOrMeta+x');
  expect(await saved()).toBe(typed.slice(0, typed.indexOf('\nline 61.')));
  await press(page, 'ControlOrMeta+v');
  expect(await saved()).toBe(typed);
  await expect(lineWith(page, 'line 600.')).toHaveAttribute('data-number', '600');
});

test('the caret, an input method and a drag also work across chunk boundaries', async ({ page, box, bytes, open }) => {
  const text = Array.from({ length: 600 }, (_, n) => `line ${n + 1}.${n === 51 ? '\r\n' : '\n'}`).join('');
  const saved = async () => (await save(page), bytes('ws/SOUL.md'));
  const selectAcross = async () => {
    await caretAfter(page, 'line 49.');
    await press(page, 'Shift+ArrowDown', 'Shift+ArrowDown', 'Shift+ArrowDown');
  };
  box.write({ 'ws/SOUL.md': text });
  await open('ws');
  await selectAcross();
  const browser = await page.context().newCDPSession(page);
  await browser.send('Input.imeSetComposition', { text: 'k', selectionStart: 1, selectionEnd: 1 });
  await browser.send('Input.insertText', { text: 'KA' });
  expect(await saved()).toBe(text.replace('\nline 50.\nline 51.\nline 52.', 'KA'));
  box.edit('ws/SOUL.md', (old) => old.replace('line 55.', 'line 55!'));
  await expect(lineWith(page, 'line 55!')).toBeVisible();
  await press(page, 'ControlOrMeta+z', 'ControlOrMeta+z', 'ControlOrMeta+z');
  const merged = text.replace('line 55.', 'line 55!');
  expect(await saved()).toBe(merged);

  await selectAcross();
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  for (const [event, line] of [
    ['dragstart', 'line 50.'],
    ['drop', 'line 54.'],
  ]) {
    const { x, y } = await lineWith(page, line).boundingBox();
    await lineWith(page, line).dispatchEvent(event, { dataTransfer, clientX: x + 300, clientY: y + 13 });
  }
  const dragged = '\nline 50.\nline 51.\nline 52.';
  expect(await saved()).toBe(merged.replace(dragged, '').replace('line 54.', `line 54.${dragged}`));
  box.edit('ws/SOUL.md', (old) => old.replace('line 58.', 'line 58!'));
  await expect(lineWith(page, 'line 58!')).toBeVisible();
  await press(page, 'ControlOrMeta+z', 'ControlOrMeta+z');
  const undone = merged.replace('line 58.', 'line 58!');
  expect(await saved()).toBe(undone);

  await caretAfter(page, 'line 100.');
  await lineWith(page, 'line 550.').scrollIntoViewIfNeeded();
  await expect(lineWith(page, 'line 550.')).toHaveAttribute('data-number', '550');
  await press(page, 'ArrowDown', 'End', 'x', 'ControlOrMeta+End', 'ControlOrMeta+a', 'ControlOrMeta+Home', 'y');
  expect(await saved()).toBe(`y${undone.replace('line 101.', 'line 101.x')}`);
});

test('the cut appears when typing passes the limit, and disappears with the draft', async ({ page, box, open }) => {
  box.write({
    'openclaw.json': '{agents: {defaults: {bootstrapMaxChars: 400}}}',
    'ws/SOUL.md': `${'# Soul\n'.padEnd(290, '- word\n')}\n## Lost\n${'- word\n'.repeat(13)}- last`,
  });
  await open('ws');
  await expect(page.getByRole('region', { name: 'How much loads' })).toContainText('100%');
  await caretAfter(page, 'last');
  await page.keyboard.type(' and more');
  await expect(lineWith(page, '## Lost')).toHaveClass(/fate-cut/);
  await expect(page.getByRole('region', { name: 'Lost sections' })).toContainText('Lost');
  await expect(page.locator('.cut-notice')).toContainText('The agent reads nothing from here');
  await button(page, 'More for this file').click();
  await page.getByRole('menuitem', { name: 'Discard the draft' }).click();
  await expect(page.locator('.cut-notice')).toHaveCount(0);
});

test('find steps through matches, and the rendered view fetches and runs nothing', async ({ page, box, open }) => {
  box.write({
    'ws/SOUL.md':
      '# Soul\n\nOne **tea**, two TEA. <agent-name> <img src=x onerror=alert(1)>\n\n![leak](http://127.0.0.1:9/x.png) [go](javascript:alert(1))\n',
  });
  await open('ws');
  await button(page, 'Find in this file').click();
  await page.keyboard.type('tea');
  await page.keyboard.press('Enter');
  await expect(page.locator('.found.current')).toHaveText('TEA');
  await expect(page.getByText('2 of 2')).toBeVisible();

  await button(page, 'Rendered view').click();
  const rendered = page.getByRole('article');
  await expect(rendered.locator('strong')).toHaveText('tea');
  await expect(rendered).toContainText('<agent-name> <img src=x');
  await expect(rendered.locator('img, a')).toHaveCount(0);
});

test('a file is made from a template, renamed, deleted, and brought back', async ({ page, box, open }) => {
  box.write({ 'ws/AGENTS.md': '# Agents\n' });
  await open('ws');
  await button(page, /New file/).click();
  await page.getByLabel('Start from').selectOption('Soul template');
  await button(page, 'Create').click();
  await expect(lineWith(page, '## Voice')).toBeVisible();

  await button(page, 'More for this file').click();
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await page.getByLabel('New name').fill('../up');
  await button(page, 'Rename').click();
  await expect(page.getByRole('alert')).toContainText('points outside its folder');
  await page.getByLabel('New name').fill('memory/soul');
  await button(page, 'Rename').click();
  await expect(page.getByRole('heading', { name: 'memory/soul.md' })).toBeVisible();

  await expect(editorIn(page)).toBeVisible();
  await button(page, 'More for this file').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(page.getByText('Deleted memory/soul.md.')).toBeVisible();
  expect(() => box.read('ws/memory/soul.md')).toThrow('ENOENT');
  await button(page, 'Undo').click();
  await expect(lineWith(page, '## Voice')).toBeVisible();
  expect(box.read('ws/memory/soul.md')).toContain('## Voice');
});

test('a file over the editor’s limit opens read-only, and shows how much of it loads', async ({ page, box, open }) => {
  box.write({ 'ws/MEMORY.md': '- A line.\n'.repeat(30_000) });
  await open('ws');
  await expect(page.getByText('up to 500,000 characters and 20,000 lines')).toBeVisible();
  await expect(page.getByRole('region', { name: 'How much loads' })).toContainText('7% reaches the agent');
  await expect(editorIn(page)).toHaveCount(0);
});

test('leaving an edited file and coming back keeps its undo history', async ({ page, box, open }) => {
  box.write({ 'ws/AGENTS.md': 'agents\n', 'ws/SOUL.md': 'soul\n' });
  await open('ws');
  await caretAfter(page, 'agents');
  await page.keyboard.type('!');
  await openFile(page, 'SOUL.md');
  await expect(lineWith(page, 'soul')).toBeVisible();
  await openFile(page, 'AGENTS.md');
  await caretAfter(page, 'agents!');
  await press(page, 'ControlOrMeta+z');
  await expect(editorIn(page)).toHaveText('agents');
});
