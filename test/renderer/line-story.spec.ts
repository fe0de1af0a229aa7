import { button, caretAfter, expect, lineWith, screen, test } from '../support/app.ts';

const MEMORY = '# Memory\n\n- Payroll runs on the 25th.\n- Backups run at 02:00.\n';

test('a line’s story opens by key, button and palette, and leads to its version', async ({ page, box, open }) => {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  box.write({ 'ws/MEMORY.md': MEMORY, 'ws/REPORT.md': '- All is well.\n' });
  await box.json(['init', 'fleet']);
  await fleet('add', 'ops', '--from', box.path('ws'), '--runtime', 'openclaw@2026.3.22', '--link');
  await fleet('deploy');
  box.write({ 'ws/MEMORY.md': MEMORY.replace('the 25th', 'the <b>26th</b>') });
  await fleet('pull');
  await fleet('accept', (await fleet('review')).changes[0].id);
  await open('fleet');
  await screen(page, 'Files');
  await button(page, /^MEMORY\.md/).click();
  const part = (name) => page.getByRole('dialog').getByRole('region', { name, exact: true });

  await caretAfter(page, 'Payroll');
  await page.keyboard.press('ControlOrMeta+i');
  await expect(part('Written')).toContainText('ops wrote it.');
  await expect(part('Deployment')).toContainText('It is not deployed yet. It is live in the workspace of ops.');
  await expect(part('History').locator('.wording')).toHaveText([/<b>26th<\/b>/, /25th/]);
  await page.keyboard.press('Escape');

  // The caret is back where it was.
  await page.keyboard.type(' Always.');
  await expect(lineWith(page, 'Payroll')).toContainText('Always.');
  await button(page, 'Why is this line here?').click();
  await expect(part('Review')).toContainText('It is not saved yet.');
  await page.keyboard.press('Escape');

  await caretAfter(page, 'Backups');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('why is');
  await page.keyboard.press('Enter');
  await expect(part('Written')).toContainText('It was imported');
  await part('History').getByRole('button').click();
  await expect(page.getByRole('navigation', { name: 'Versions' }).locator('[aria-current]')).toContainText('Imported');

  await screen(page, 'Files');
  await button(page, /^REPORT\.md/).click();
  await expect(page.locator('.file-bar:visible')).toContainText('Note');
});
