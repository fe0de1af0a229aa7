import fs from 'node:fs';
import { button, expect, screen, test } from '../support/app.ts';
import { writeTree } from '../support/sandbox.ts';
import { LONG_MEMORY } from '../support/texts.ts';

const AGENTS = '# Agents\n\n- Never refund without asking.\n';

/** A fleet whose one agent has joined from another computer. */
async function start(box) {
  const run = (...args) => box.json(args, { cwd: 'fleet' });
  const onMachine = (...args) => box.json(['agent', ...args], { cwd: 'ws', computer: 'server' });
  const from = writeTree(box.path('ws'), {
    'AGENTS.md': AGENTS,
    'MEMORY.md': LONG_MEMORY,
    'USER.md': '- Call me Sam.\n',
  });
  box.git('', 'init', '--bare', 'remote.git');
  await box.json(['init', 'fleet', '--remote', box.path('remote.git')]);
  await run('add', 'ops', '--from', from, '--runtime', 'openclaw@2026.6.1');
  await run('deploy');
  await onMachine('join', (await run('invite', 'ops')).token);
  return { run, onMachine };
}

const traceFor = (page, text) => page.getByRole('searchbox').fill(text);

test('Boot’s limit and version apply to its trace, and the pin dialog knows the sessions', async ({
  page,
  box,
  open,
}) => {
  const { run } = await start(box);
  await run('pin', 'ops', 'AGENTS.md', 'Never refund', '--session', 'main,cron');
  await open('fleet');
  await screen(page, 'Boot');
  await traceFor(page, 'Payroll runs on the 25th');
  await expect(button(page, 'ops, Main session: Cut')).toBeVisible();
  await button(page, 'What if').click();
  await page.getByLabel('What if the limit per file were').fill('40000');
  await expect(button(page, 'ops, Main session: Loads')).toBeVisible();
  await page.getByLabel('What if the version were').fill('2026.3.22');
  await expect(page.getByRole('table', { name: 'Who gets it' })).toContainText('2026.3.22');
  await button(page, 'What if').click();

  const ticked = page.getByRole('dialog').locator('label:has([type=checkbox]:checked)');
  await button(page, 'ops, Cron: Not loaded').click();
  await button(page, 'Pin it…').click();
  await expect(ticked).toHaveText(['Main session']);
  await page.keyboard.press('Escape');

  await traceFor(page, 'refund without asking');
  await button(page, 'ops, Main session: Loads').click();
  await button(page, 'Pin it…').click();
  await expect(ticked).toHaveText(['Main session', 'Cron']);
  await page.getByRole('dialog').getByLabel('Subagent').check();
  await button(page.getByRole('dialog'), 'Pin').click();
  await expect
    .poll(() => box.read('fleet/steward.yaml').match(/sessions: .*/g))
    .toEqual([expect.stringMatching(/main, cron, subagent/)]);
});

test('what cannot be seen is unknown on Fleet, Boot and Files, and alerts say what to do', async ({
  page,
  box,
  open,
}) => {
  const { run, onMachine } = await start(box);
  await run('pin', 'ops', 'USER.md', 'Call me Sam');
  await run('pin', 'ops', 'AGENTS.md', 'Never refund');
  fs.renameSync(box.path('ws/USER.md'), box.path('user.md'));
  fs.symlinkSync(box.path('user.md'), box.path('ws/USER.md'));
  box.write({ 'ws/AGENTS.md': AGENTS.replace('asking', 'asking, unless it is urgent') });
  await onMachine('report', '--cost24h', '900', '--cron-failed', 'backup');
  await onMachine('sync');
  await open('fleet');
  const needs = page.getByRole('region', { name: 'Needs you' });
  const row = page.getByRole('table', { name: 'Agents' }).getByRole('row', { name: /ops/ });
  await expect(needs).toContainText(
    /Pin changed.*Pin unknown.*Cron failed.*Check the job’s log.*High cost.*raise the limit/,
  );
  await expect(row).toContainText(/Unknown.*Steward cannot see USER.md.*Unknown/);
  await expect(row.locator('.tone-red')).toHaveText(/900/);

  await screen(page, 'Boot');
  await expect(page.getByRole('table', { name: 'Load order' }).getByRole('row', { name: /USER.md/ })).toContainText(
    'Unknown',
  );
  await expect(page.locator('.figure')).toHaveText(['Unknown', '–', '–', /1 of/, /1 of/]);
  await expect(page.getByRole('region', { name: 'Pins' })).toContainText(/Unknown.*Call me Sam.*Changed.*Never refund/);
  await button(page, 'USER.md').click();
  const reach = page.getByRole('complementary', { name: 'What reaches the agent' });
  await expect(reach).toContainText(/Unknown.*cannot see USER.md/);

  await run('key', 'replace');
  await screen(page, 'Fleet');
  await expect(needs.getByRole('row').first()).toContainText(/Old key.*Invite…/);
  await screen(page, 'Boot');
  await expect(page.locator('.badge.tone-green')).toHaveCount(0);
  await button(page, 'AGENTS.md').click();
  await expect(reach).toContainText(/Unknown.*key was replaced/);
});
