import fs from 'node:fs';
import { button, caretAfter, expect, save, screen, test } from '../support/app.ts';
import { decide, focused, openCard } from '../support/inbox.ts';
import { readTree } from '../support/sandbox.ts';

const LONG = `# Memory\n${'- A line that takes up room.\n'.repeat(1_000)}`;

test('a repository opens on its first cut in three actions with nothing changed, and one more links a workspace', async ({
  page,
  box,
  open,
}) => {
  box.write({ 'repo/mail/SOUL.md': 'Mail.\n', 'repo/ops/SOUL.md': 'Ops.\n', 'repo/ops/MEMORY.md': LONG });
  const before = readTree(box.path('repo'));
  await open();
  await button(page, /Open a folder/).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(box.root);
  await button(page, 'Choose repo').click();
  await expect(page.locator('.cut-notice')).toBeInViewport();
  await expect(page.getByRole('region', { name: 'Other workspaces' })).toContainText('mail');

  await button(page, 'Add to a fleet…').click();
  await expect(page.getByRole('textbox', { name: 'Fleet' })).toHaveValue(box.path('laptop/steward-fleet'));
  await button(page, 'Add and link').click();
  await expect(button(page, 'Deploy…')).toBeEnabled();
  expect(readTree(box.path('repo'))).toEqual(before);

  await button(page, /^foundation\.md/).click();
  await caretAfter(page, '# Foundation');
  await page.keyboard.type('\nWe sell tea.');
  await save(page);
  await button(page, 'Deploy…').click();
  await button(page, 'Deploy').click();
  await expect(page.getByRole('dialog').getByRole('row')).toContainText('On disk');
  expect(box.read('repo/ops/AGENTS.md')).toBe(
    '<!-- steward:begin -->\n# Foundation\nWe sell tea.\n<!-- steward:end -->\n\n',
  );
});

test('one action shows the cut lines of a workspace under the home folder', async ({ page, box, open }) => {
  box.write({ 'laptop/bots/ops/SOUL.md': 'Ops.\n', 'laptop/bots/ops/MEMORY.md': LONG });
  await open();
  await button(page, /^ops/).click();
  await expect(page.locator('.cut-notice')).toBeInViewport();
});

test('a second computer opens the fleet from its remote, imports the key, and deploys', async ({ page, box, open }) => {
  const desk = (...args) => box.json(args, { computer: 'desk' });
  fs.mkdirSync(box.path('disk'));
  await desk('init', 'fleet', '--remote', box.path('disk'));
  await desk('add', 'ops', '--fleet', 'fleet');
  await desk('deploy', '--fleet', 'fleet');
  await open();
  await desk('key', 'export', 'laptop/fleet.key', '--fleet', 'fleet');
  await button(page, 'Open it from its remote…').click();
  await page.getByRole('textbox', { name: 'Remote' }).fill(box.path('disk'));
  await button(page, 'Open').click();
  await button(page, 'Deploy…').click();
  await button(page.getByRole('dialog'), 'Import the key…').click();
  await button(page, 'Import the key').click();
  await button(page, 'Save a copy…').click();
  await page.getByLabel('Save it as').fill('/nowhere/backup.key');
  await button(page, 'Browse…').click();
  await button(page, 'Choose this folder').click();
  await expect(page.getByLabel('Save it as')).toHaveValue(box.path('laptop/backup.key'));
  await button(page, 'Save the copy').click();
  await button(page, 'Deploy…').click();
  await button(page, 'Deploy').click();
  await expect(page.getByRole('dialog', { name: 'Deployed', exact: true })).toBeVisible();
  expect(box.read('laptop/backup.key')).toBe(box.read('laptop/fleet.key'));

  await button(page, 'Close').click();
  await button(page, 'Save a copy…').click();
  await page.getByLabel('Replace it').check();
  await page.getByLabel('I know that').check();
  await button(page, 'Replace the key').click();
  await expect(page.getByText('Deploy now, then invite ops again.')).toBeVisible();
});

test('Boot follows the version and the session, and shows the exact text', async ({ page, box, open }) => {
  box.write({ 'ws/MEMORY.md': LONG, 'ws/TOOLS.md': 'Tools.\n', 'ws/AGENTS.md': 'Agents.\n' });
  await open('ws');
  await screen(page, 'Boot');
  const row = (name) => page.getByRole('row', { name });
  await expect(row('MEMORY.md')).toContainText(/31% cut.*Over the limit of 20,000/);
  await expect(row('TOOLS.md')).toContainText('OpenClaw stopped loading this file in version 2026.8.1');
  await page.getByLabel('Session').selectOption('Group chat');
  await expect(row('MEMORY.md')).toContainText('Not loaded in groups');
  await page.getByLabel('Runtime').selectOption('OpenClaw 2026.3.13');
  await expect(row('MEMORY.md')).toContainText('38% cut');

  await button(page, 'Exact text').click();
  const { prompt } = await box.json(['preview', 'ws', '--runtime', 'openclaw@2026.3.13', '--session', 'group']);
  expect(await page.locator('.prompt').textContent()).toBe(prompt);
});

test('the sample’s inbox works by keyboard: a held change, an edit, an undo', async ({ page, box, open }) => {
  await open();
  await button(page, /Try the sample/).click();
  await expect(page.getByRole('region', { name: 'Needs you' })).toBeVisible({ timeout: 60_000 });
  await screen(page, 'Files');
  await expect(page.locator('.cut-notice')).toBeInViewport();
  await screen(page, 'Inbox');
  const onDisk = (file) => box.read(`laptop/state/sample/machines/${file}`);

  await openCard(page, 'research', 'SOUL.md');
  await expect(focused(page)).toContainText('Held because this file is locked');
  await decide(page, 'a');

  await openCard(page, 'ops', 'MEMORY.md');
  await expect(page.getByText('The cut starts here')).toBeVisible();
  await expect(page.getByRole('region', { name: /^Pushed out of the prompt/ })).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await expect(focused(page).locator('del, ins')).toHaveText(['02:00', '03:00']);
  await decide(page, 'r');
  await expect(focused(page)).toContainText('search index');
  await page.keyboard.press('u');
  await page.keyboard.press('a'); // Too early to apply to the change that comes back, so it decides nothing.
  await expect(focused(page)).toContainText('03:00');

  await page.keyboard.press('e');
  await page.getByLabel('Your wording').fill('- Backups run at 03:30.');
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(focused(page)).toContainText('search index');
  await expect(page.getByText('Accepted as you edited it.')).toBeVisible();

  await button(page, 'Deploy…').click();
  await button(page, 'Deploy').click();
  await expect(page.getByRole('dialog').getByText('On disk')).toHaveCount(4);
  expect(onDisk('research/workspace/SOUL.md')).toContain('- Sound sure');
  expect(onDisk('ops/workspace/MEMORY.md').match(/^- Backups run at.*/gm)).toEqual(['- Backups run at 03:30.']);
  expect(onDisk('mail/workspace/MEMORY.md')).toContain('- Refunds under 500');
});

test('a problem is shown with its cause, and is fixed in the app', async ({ page, box, open }) => {
  await box.json(['init', 'fleet']);
  await box.json(['add', 'ops', '--fleet', 'fleet']);
  await open('fleet');
  await screen(page, 'Fleet');
  await button(page.getByRole('region', { name: 'Remote' }), 'Set the remote…').click();
  await page.getByRole('textbox', { name: 'Remote' }).fill(box.path('disk'));
  await button(page, 'Save').click();
  const needs = page.getByRole('region', { name: 'Needs you' });
  await expect(needs).toContainText('does not exist');
  box.git('', 'init', '--bare', 'disk');
  await button(needs, 'Try again').click();
  await expect(needs).not.toContainText('does not exist');

  const config = box.read('fleet/steward.yaml');
  const broken = { 'fleet/steward.yaml': 'format: 1\r\nagnets: {}\r\n' };
  box.write(broken);
  await expect(page.getByRole('alert')).toContainText('steward.yaml, line 2');
  await button(page, 'Fix it…').click();
  await button(page, 'Use the last settings that worked').click();
  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(box.read('fleet/steward.yaml')).toBe(config);

  // It can be fixed in the app even if the fleet never opened. The caret starts at the end of the line.
  box.write(broken);
  await page.reload();
  await button(page, 'Fix it…').click();
  await expect(page.getByRole('textbox', { name: 'steward.yaml' })).toBeFocused();
  await page.keyboard.press('Shift+Home');
  await page.keyboard.type('agents: {}');
  await button(page, 'Save').click();
  await expect(page.getByText('0 agents')).toBeVisible();
  expect(box.read('fleet/steward.yaml')).toBe('format: 1\r\nagents: {}\r\n');
  fs.renameSync(box.path('fleet'), box.path('moved'));
  await expect(page.getByRole('alert')).toContainText('There is no folder at');
});
