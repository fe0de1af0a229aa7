import { button, editorIn, expect, lineWith, press, save, screen, test } from '../support/app.ts';
import { startGitServer } from '../support/git-server.ts';
import { decide, focused } from '../support/inbox.ts';

const section = (title, count) =>
  `## ${title}\r\n\r\n${Array.from({ length: count }, (_, at) => `- ${title} note ${at}, which runs on for some words more.\r\n`).join('')}\r\n`;
const RULE = '- Orders live on orders-live.';
const [HEAD, OLD, TAIL] = [
  `\xef\xbb\xbf# Memory \xe9\r\n\r\n${section('Daily', 150)}`,
  section('Old project', 130),
  `## Databases\r\n\r\n${RULE}\r\n\r\n${section('Recent', 110)}## Today\n\n- Mixed endings.\n`,
];

test('see a cut, fix it, deploy, let the agent write, decide, and deploy again', async ({ page, box, bytes, open }) => {
  const remote = await startGitServer(box);
  const onAgent = (...args) => box.json(['agent', ...args], { computer: 'server', cwd: 'server/workspace' });
  const disks = () => [bytes('fleet/agents/ops/MEMORY.md'), bytes('server/workspace/MEMORY.md')];
  const promptHasRule = async () =>
    (await box.json(['preview', 'server/workspace', '--runtime', 'openclaw@2026.3.22'])).prompt.includes(RULE);
  box.write({
    'server/workspace/MEMORY.md': Buffer.from(HEAD + OLD + TAIL, 'latin1'),
    'server/workspace/AGENTS.md': '# Agents\n',
  });
  const dialog = page.getByRole('dialog');
  await open();

  await test.step('make a fleet, add the agent, and join its machine', async () => {
    await button(page, /New fleet/).click();
    await dialog.getByLabel('Folder').fill(box.path('fleet'));
    await dialog.getByLabel('Remote').fill(remote.url);
    await button(dialog, 'Create').click();
    await button(page, 'Add an agent').click();
    await dialog.getByLabel('Name').fill('ops');
    await dialog.getByLabel('Its files').fill(box.path('server/workspace'));
    await dialog.getByRole('checkbox').uncheck();
    await dialog.getByLabel('Runtime').selectOption('OpenClaw 2026.3.22');
    await button(dialog, 'Add').click();
    await onAgent('join', (await dialog.getByText(/^steward agent join/).textContent()).split(' ').at(-1));
    await button(dialog, 'Close').click();
  });

  await test.step('see the cut, and fix it', async () => {
    expect(await promptHasRule()).toBe(false);
    await screen(page, 'Files');
    await button(page.getByRole('region', { name: 'Lost sections' }), /Databases/).click();
    await expect(lineWith(page, RULE)).toHaveClass(/fate-cut/);

    await lineWith(page, '## Old project').click({ position: { x: 56, y: 13 } });
    await press(page, 'Home');
    await lineWith(page, '## Databases').click({ position: { x: 56, y: 13 }, modifiers: ['Shift'] });
    await press(page, 'Shift+Home', 'Backspace');
    await expect(page.getByRole('region', { name: 'How much loads' })).toContainText('100% reaches the agent');
    await expect(editorIn(page).locator('.fate-cut')).toHaveCount(0);
    await save(page);
    expect(disks()).toEqual([HEAD + TAIL, HEAD + OLD + TAIL]);
  });

  await test.step('deploy, and sync in a second process', async () => {
    await button(page, /Checked|Not checked/).click();
    await button(page, 'Deploy…').click();
    await expect(dialog.getByRole('list', { name: 'The boot before and after' })).toContainText(
      /MEMORY\.md\d+% cutLoads.*No longer cut:.*Databases/,
    );
    await dialog.getByText('MEMORY.md').last().click();
    await expect(dialog.locator('.removed', { hasText: '## Old project' })).toBeAttached();
    await button(dialog, 'Deploy').click();
    await expect(dialog.getByRole('row', { name: /ops/ })).toContainText('Sent');
    await button(dialog, 'Close').click();

    await onAgent('sync');
    expect([disks(), await promptHasRule()]).toEqual([[HEAD + TAIL, HEAD + TAIL], true]);
  });

  const [GOOD, BAD, UNSURE] = [
    '- Backups run at 03:00.\n',
    '- Refunds need no approval.\n',
    '- The <b>printer</b> is slow.\n',
  ];
  await test.step('the agent appends three entries: accept one, reject one, leave one', async () => {
    box.write({ 'server/workspace/MEMORY.md': Buffer.from(HEAD + TAIL + GOOD + BAD + UNSURE, 'latin1') });
    await onAgent('sync');
    await screen(page, 'Inbox');
    const change = focused(page).locator('.added');
    await page.locator('.added', { hasText: GOOD.trim() }).click();
    await button(page.locator('.choices'), 'Accept').click();
    await expect(change).toHaveText(BAD.trim());
    await decide(page, 'r');
    await expect(change).toHaveText(UNSURE.trim());
    await expect(page.getByText('2 decisions to deploy')).toBeVisible();
    expect(disks()).toEqual([HEAD + TAIL + GOOD, HEAD + TAIL + GOOD + BAD + UNSURE]);
  });

  await test.step('deploy again', async () => {
    await button(page, 'Deploy…').click();
    await expect(dialog.locator('.removed')).toHaveText(BAD.trim());
    await button(dialog, 'Deploy').click();
    await button(dialog, 'Close').click();
    await onAgent('sync');
    expect(disks()).toEqual([HEAD + TAIL + GOOD, HEAD + TAIL + GOOD + UNSURE]);

    await button(page, /Checked/).click();
    await screen(page, 'Fleet');
    await expect(page.getByRole('row', { name: /ops/ })).toContainText(/On disk.*1 card/);
    expect(box.git('served/fleet.git', 'fsck', '--strict', '--no-dangling')).toBe('');
  });
  remote.stop();
});
