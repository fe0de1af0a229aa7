import { button, expect, screen, test } from '../support/app.ts';

const LONG = `# Memory\n\n${Array.from({ length: 20 }, (_, at) => `- Shelf ${at} holds the <b>tea</b>.\n`).join('')}`;

test('a past wipe in a plain repository is found, looked at, restored and put back', async ({ page, box, open }) => {
  box.git('', 'init', 'ws');
  for (const [message, text] of [
    ['Start', LONG],
    ['Nightly backup', '# Memory\n'],
  ]) {
    box.write({ 'ws/MEMORY.md': text, 'ws/SOUL.md': '# Soul\n' });
    box.git('ws', 'add', '--all');
    box.git('ws', 'commit', '-m', message);
  }
  await open('ws');
  await screen(page, 'History');
  await button(page, 'Wipes').click();
  await button(page.getByRole('row', { name: /Nightly backup/ }), 'MEMORY.md').click();
  await expect(page.getByRole('region', { name: 'Size over time' })).toContainText(
    '9 characters, with a current limit of 20,000',
  );
  await expect(page.getByRole('region', { name: 'The difference' }).locator('.removed').last()).toHaveText(
    '- Shelf 19 holds the <b>tea</b>.',
  );

  await button(page, 'Restore the text before it').click();
  await expect.poll(() => box.read('ws/MEMORY.md')).toBe(LONG);
  await page.getByLabel('Show').selectOption('Who wrote each line');
  await expect(page.getByRole('region', { name: 'Who wrote each line' }).getByRole('button')).toHaveText([
    /Committed as Test/,
    'Not in the history yet',
  ]);
  await button(page, 'Undo').click();
  await expect.poll(() => box.git('ws', 'status', '--porcelain')).toBe('');
});

test('the app pulls automatically, and Fleet handles a secret, a rollback and a retirement', async ({
  page,
  box,
  open,
}) => {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  box.write({ 'ws/MEMORY.md': LONG });
  await box.json(['init', 'fleet']);
  await fleet('add', 'ops', '--from', box.path('ws'), '--runtime', 'openclaw@2026.3.22', '--link');
  box.write({ 'fleet/agents/ops/MEMORY.md': `${LONG}- A mistake.\n` });
  await fleet('deploy');
  await page.clock.install();
  await open('fleet');
  await screen(page, 'Fleet');
  await expect(button(page, /Checked/)).toBeVisible();

  box.write({ 'ws/USER.md': '- Guest wifi password: teapot2026\n' });
  await page.clock.fastForward('02:30');
  await expect(page.getByRole('region', { name: 'Needs you' })).toContainText(
    'USER.md, line 1, contains what looks like a password',
  );
  await button(page, 'Not a secret').click();
  await expect(page.getByText('will sync unmasked after')).toBeVisible();
  await button(page, 'Check the set-up').click();
  await expect(page.getByRole('dialog')).toContainText('This computer can sign deployments.');
  await button(page, 'Close').click();

  const menu = async (item) => {
    await screen(page, 'Fleet');
    await button(page, 'More for ops').click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await menu('History');
  await button(page, 'Roll back to this…').click();
  await expect(page.getByRole('dialog').locator('.removed')).toHaveText('- A mistake.');
  await button(page, 'Roll back, then deploy…').click();
  await button(page.getByRole('dialog', { name: 'Deploy', exact: true }), 'Cancel').click();
  await expect(page.getByRole('row', { name: /Deployed to ops/ })).toContainText('Deployment 1');
  await expect.poll(() => box.read('fleet/agents/ops/MEMORY.md')).toBe(LONG);
  await menu('Retire…');
  await button(page, 'Retire').click();
  await expect(page.getByText('0 agents')).toBeVisible();
});

test('a wipe that was never accepted is found on its agent’s machine', async ({ page, box, open }) => {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  box.write({ 'ws/MEMORY.md': LONG });
  await box.json(['init', 'fleet']);
  await fleet('add', 'ops', '--from', box.path('ws'), '--runtime', 'openclaw@2026.3.22', '--link');
  box.write({ 'ws/MEMORY.md': 'Nothing.\n' });
  await fleet('pull');
  await open('fleet');
  await screen(page, 'History');
  await button(page, 'Wipes').click();
  await expect(button(page, 'Agent decisions')).toHaveCount(1);
  await button(page, 'ops/MEMORY.md').click();
  await expect(page.getByLabel('Show')).toHaveValue('machine');
  await expect(page.locator('.version-detail .added')).toHaveText('Nothing.');

  await screen(page, 'Files');
  await button(page.getByRole('navigation', { name: 'Files' }), /^MEMORY.md/).click();
  await button(page, 'Review the wipe').click();
  await expect(page.getByText('638 characters replaced by 8').first()).toBeVisible();
});

test('an edit that changes nothing does not offer to undo the previous edit', async ({ page, box, open }) => {
  await box.json(['init', 'fleet']);
  await box.json(['threshold', 'stalled', '3h'], { cwd: 'fleet' });
  await open('fleet');
  await page.getByRole('button', { name: 'Commands' }).click();
  await page.keyboard.type('Set up alerts');
  await page.keyboard.press('Enter');
  for (const length of ['4h', '3h']) await page.getByLabel('A task has made no progress for').fill(length);
  await button(page.getByRole('dialog', { name: 'Alerts' }), 'Save').click();
  await expect(page.getByText('The thresholds are set.')).toBeVisible();
  await expect(button(page, 'Undo')).toHaveCount(0);
});
