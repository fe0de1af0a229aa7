import path from 'node:path';
import { button, caretAfter, expect, lineWith, screen, test } from '../support/app.ts';
import { checkDialog } from '../support/axe.ts';
import { NODE, writeGuardRecord } from '../support/guard-record.ts';
import { SECRETS } from '../support/secrets.ts';
import { BEFORE_THE_MERGE, LONG_MEMORY, PAYROLL } from '../support/texts.ts';

async function linkedFleet(box, files, runtime = 'openclaw@2026.3.22') {
  box.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`home/workspace/${name}`, text])));
  await box.json(['init', 'fleet']);
  await box.json(['add', 'ops', '--from', box.path('home/workspace'), '--runtime', runtime, '--link'], {
    cwd: 'fleet',
  });
  await box.json(['deploy'], { cwd: 'fleet' });
  return box.path('fleet');
}

test('trace a cut line, pin it, see Deploy refuse, apply a fix, and deploy', async ({ page, box, open }) => {
  await open(await linkedFleet(box, { 'AGENTS.md': '# Agents\n', 'MEMORY.md': LONG_MEMORY }));
  const dialog = page.getByRole('dialog');
  const prompt = async () => (await box.json(['preview', 'home/workspace', '--runtime', 'openclaw@2026.3.22'])).prompt;
  expect(await prompt()).not.toContain(PAYROLL);

  await screen(page, 'Boot');
  await page.getByLabel('Who gets this?').fill('PAYROLL  runs on the 25th');
  await expect(button(page, 'ops, Main session: Cut')).toBeVisible();
  await button(page, 'ops, Cron: Not loaded').click();
  await expect(page.getByRole('region', { name: 'Trace' })).toContainText('Cron runs load only');
  await button(page, /^Go to line/).click();
  await expect(lineWith(page, 'Payroll runs')).toBeInViewport();

  await button(page, 'Pin this line').click();
  await checkDialog(page);
  await button(dialog, 'Pin').click();
  await expect(lineWith(page, 'Payroll runs')).toHaveClass(/pinned/);
  await expect(page.getByRole('region', { name: 'Pins' })).toContainText('Cut');

  await button(page, 'Deploy…').click();
  await expect(dialog.getByRole('alert')).toContainText('Payroll runs on the 25th');
  await expect(button(dialog, 'Deploy')).toBeDisabled();
  await button(dialog, 'Make it fit…').click();
  await expect(dialog.getByRole('region', { name: 'The fix' })).toContainText('More in memory/memory-details.md');
  expect(box.read('fleet/agents/ops/MEMORY.md')).toBe(LONG_MEMORY);
  await checkDialog(page);
  await button(dialog, 'Apply').click();

  await button(dialog, 'Deploy').click();
  await expect(dialog).toContainText('Its machine has confirmed it');
  expect(await prompt()).toContain(PAYROLL);
  expect(box.read('home/workspace/memory/memory-details.md')).toContain('## Topic 17');
  await button(dialog, 'Close').click();
  await screen(page, 'Boot');
  await expect(button(page, 'ops, Main session: Loads')).toBeVisible();
});

test('a chosen fix is withdrawn when the file changes under it, and the next one keeps that change', async ({
  page,
  box,
  open,
}) => {
  box.write({ 'ws/AGENTS.md': '# Agents\n', 'ws/MEMORY.md': LONG_MEMORY });
  await open('ws');
  const dialog = page.getByRole('dialog');
  const firstFix = dialog.getByRole('navigation', { name: 'Fixes' }).getByRole('button').first();
  await button(page, 'Make it fit…').click();
  await firstFix.click();
  box.edit('ws/MEMORY.md', (text) => `${text}- The agent wrote this meanwhile.\n`);
  await expect(dialog).toContainText('The file has changed');
  await expect(button(dialog, 'Apply')).toHaveCount(0);

  await firstFix.click();
  await button(dialog, 'Apply').click();
  await expect(page.getByRole('region', { name: 'How much loads' })).toContainText('100% reaches the agent');
  expect(box.read('ws/MEMORY.md') + box.read('ws/memory/memory-details.md')).toContain(
    'The agent wrote this meanwhile',
  );
});

test('no edit is offered as a fix for a guarded file that OpenClaw has dropped', async ({ page, box, open }) => {
  test.skip(!NODE, 'Reading OpenClaw’s record takes Node 24.');
  box.write({ 'home/openclaw.json': '{}', 'home/state/other': '' });
  const fleet = await linkedFleet(box, { 'AGENTS.md': '# Agents\n', 'MEMORY.md': LONG_MEMORY }, 'openclaw@2026.9.6');
  const record = box.path('home/state/openclaw.sqlite');
  writeGuardRecord(record, box.path('home/workspace'), 'MEMORY.md', LONG_MEMORY, 'untrusted');
  box.searchPath.unshift(path.dirname(NODE));
  await open(fleet);
  await screen(page, 'Fleet');
  await expect(page.getByRole('region', { name: 'Needs you' })).toContainText(/has dropped MEMORY\.md.*write it again/);
  await screen(page, 'Files');
  await button(page, /^MEMORY\.md/).click();
  const reach = page.getByRole('complementary', { name: 'What reaches the agent' });
  await expect(reach).toContainText(/^0% reaches the agent.*Editing will not make it load again/);
  await expect(button(page, 'Make it fit…')).toHaveCount(0);
});

test('an upgrade that merges TOOLS.md into AGENTS.md names the lost sections, before and after it happens', async ({
  page,
  box,
  open,
}) => {
  await open(await linkedFleet(box, BEFORE_THE_MERGE));
  const dialog = page.getByRole('dialog');
  const lost = dialog.getByRole('region', { name: 'No longer loaded' });
  await screen(page, 'Boot');
  await button(page, 'Compare versions').click();
  await expect(dialog.getByRole('row', { name: /^AGENTS\.md/ })).toContainText(/Loads.*% cut/);
  await expect(dialog).toContainText(/TOOLS\.md is merged into .*AGENTS\.md.* to 26,\d{3} characters/);
  await expect(lost).toContainText(/Topic 12.*Tool 1TOOLS\.md/);
  await expect(lost).not.toContainText('Tool 11');
  await checkDialog(page);
  await dialog.getByLabel('To', { exact: true }).selectOption('OpenClaw 2026.6.1');
  await expect(dialog.getByRole('row', { name: /^TOOLS\.md/ })).not.toContainText('No such file');
  await button(dialog, 'Close').click();

  box.write({ 'home/openclaw.json': '{ meta: { lastTouchedVersion: "2026.9.6" } }' });
  await box.json(['pull'], { cwd: 'fleet' });
  await screen(page, 'Fleet');
  const needs = page.getByRole('region', { name: 'Needs you' });
  await expect(needs).toContainText(/now runs OpenClaw 2026\.9\.6.*Its prompt loses \d+ sections: Topic/);
  await button(needs, 'Compare…').click();
  await button(dialog, 'Record that it runs 2026.9.6').click();
  await expect(needs).not.toContainText('now runs');
  expect(box.read('fleet/steward.yaml')).toContain('openclaw@2026.9.6');
});

test('a what-if is not saved, a price is saved, and a forced deployment requires a checkbox', async ({
  page,
  box,
  open,
}) => {
  await open(await linkedFleet(box, { 'AGENTS.md': '# Agents\n', 'MEMORY.md': LONG_MEMORY }));
  const [dialog, settings] = [page.getByRole('dialog'), box.read('fleet/steward.yaml')];
  const memory = page.getByRole('row', { name: /MEMORY\.md/ }).first();
  await screen(page, 'Boot');
  await button(page, 'What if').click();
  await page.getByLabel('What if the limit per file were').fill('40000');
  await expect(memory).toContainText('Within the limit of 40,000');
  await page.getByLabel('What if the version were').fill('2026.7.4');
  await expect(page.getByText('Nearest known version')).toBeVisible();
  await button(page, 'What if').click();
  await expect(memory).toContainText('% cut');
  expect(box.read('fleet/steward.yaml')).toBe(settings);

  await button(page, 'Set a price…').click();
  await dialog.getByLabel('Price').fill('3');
  await dialog.getByLabel('Session starts per day').fill('100');
  await checkDialog(page);
  await button(dialog, 'Save').click();
  await expect(button(page, /per start · 1\.\d\d per day/)).toBeVisible();

  await box.json(['pin', 'ops', 'MEMORY.md', 'Money', '--section'], { cwd: 'fleet' });
  box.write({ 'fleet/agents/ops/SOUL.md': '- Be kind.\n' });
  await button(page, 'Deploy…').click();
  await dialog.getByRole('checkbox').check();
  await button(dialog, 'Deploy anyway').click();
  await expect(dialog).toContainText('Its machine has confirmed it');
  expect(box.git('fleet', 'log')).toContain('Overridden');
});

test('Files and Boot agree while an edit waits for the agent, and a false alarm is marked where it is refused', async ({
  page,
  box,
  open,
}) => {
  const notes = Object.fromEntries(Array.from({ length: 110 }, (_, at) => [`memory/note-${at + 1}.md`, '- A note.\n']));
  await open(
    await linkedFleet(box, { 'AGENTS.md': '# Agents\n', 'MEMORY.md': LONG_MEMORY, ...notes }, 'openclaw@2026.9.6'),
  );
  box.write({ 'fleet/agents/ops/MEMORY.md': `# Memory\n\n${PAYROLL}\n` });
  await screen(page, 'Boot');
  await expect(page.getByText('The agent has yet to make your edit, which fixes this.')).toBeVisible();
  await expect(button(page, 'Make it fit…')).toHaveCount(0);
  const [cut] = /\d+% cut/.exec(await page.getByRole('row', { name: /MEMORY\.md/ }).innerText());
  await screen(page, 'Files');
  await expect(button(page, /^MEMORY\.md Waiting for the agent/)).toContainText(cut);
  await expect(page.getByRole('region', { name: 'How much loads' })).toContainText(
    new RegExp(`100% reaches the agent, once it has made your edit.*Until then${cut}`),
  );

  await button(page, /^memory\/ · 110 files/).click();
  await button(page, 'Show 10 more').click();
  await expect(button(page, /^note-/)).toHaveText(Array.from({ length: 110 }, (_, at) => `note-${110 - at}.md`));

  const dialog = page.getByRole('dialog');
  await screen(page, 'Tasks');
  await button(page, 'Add a task').click();
  await dialog.getByLabel('Title').fill('Try the sandbox');
  await dialog.getByLabel('Note').fill(SECRETS.Stripe.value);
  await button(dialog, 'Add').click();
  await expect(dialog.getByRole('alert')).toContainText(/looks like.*Remove it, unless/);
  await expect(button(dialog, 'Add')).toBeFocused();
  await checkDialog(page);
  await button(dialog, 'Not a secret').click();
  await expect(dialog.getByRole('alert')).toContainText('Try again');
  await button(dialog, 'Add').click();
  await expect(page.getByRole('listitem', { name: 'Try the sandbox' })).toBeVisible();
});

test('a code repository opens with its own runtime, traces a draft, and can be previewed with another runtime', async ({
  page,
  box,
  open,
}) => {
  box.write({
    'shop/CLAUDE.md': '# Shop\n\n<!-- a note to ourselves -->\n\nRun the tests.\n',
    'shop/AGENTS.md': 'Use tabs.\n',
  });
  await open(box.path('shop'));
  await expect(lineWith(page, 'a note to ourselves')).toHaveClass(/fate-removed/);
  await caretAfter(page, 'Run the tests');
  await page.keyboard.type(' Always.');
  await button(page, 'Trace this line').click();
  await expect(button(page, 'shop, Main session: Loads')).toBeVisible();
  await page.getByLabel('Who gets this?').fill('use tabs');
  await expect(button(page, 'shop, Main session: Not loaded')).toBeVisible();
  await checkDialog(page);
  await button(page, 'Close').click();

  await screen(page, 'Boot');
  await page.getByLabel('Runtime').selectOption('Hermes (unverified)');
  await expect(page.getByText('Unverified', { exact: true })).toBeVisible();
  await expect(button(page, 'shop, Main session: Loads')).toBeVisible();
});
