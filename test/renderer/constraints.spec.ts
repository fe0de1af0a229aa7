import { spawnSync } from 'node:child_process';
import { button, caretAfter, expect, screen, test } from '../support/app.ts';
import { checkDialog } from '../support/axe.ts';

async function linkedCoder(box) {
  box.write({
    'project/README.md': '# Code\n',
    'laptop/.claude/CLAUDE.md': '# Rules\n\n- Never touch billing. It is audited.\n',
  });
  await box.json(['init', 'fleet']);
  await box.json(['add', 'coder', '--from', box.path('project'), '--runtime', 'claude-code', '--link'], {
    cwd: 'fleet',
  });
  await box.json(['deploy'], { cwd: 'fleet' });
  return box.path('fleet');
}

test('write a rule, try it, deploy it, and see a blocked action appear under it', async ({ page, box, open }) => {
  await open(await linkedCoder(box));
  const before = box.read('fleet/shared/constraints.md');
  const [dialog, trial, reach] = [
    page.getByRole('dialog'),
    page.getByRole('region', { name: 'Try it' }),
    page.getByRole('region', { name: 'Where it applies' }),
  ];
  await screen(page, 'Constraints');
  await button(page, 'Write a constraint').click();
  await page.getByLabel('Rule', { exact: true }).fill('Keep the live orders');
  await page.getByLabel('Reason').fill('Rehearse on <b>orders-scratch</b>.');
  await page.getByLabel('Command', { exact: true }).pressSequentially('dropdb, pg_restore --clean');
  await page.getByLabel('Mentions').fill('orders-live*');

  await page.getByLabel('The action to try').fill('dropdb -h orders-scratch shop');
  await expect(trial.getByRole('status')).toContainText(/Allow.*Nothing in it matches this constraint’s mentions/);
  await button(trial, 'Must ignore').click();
  await page.getByLabel('The action to try').fill('sudo dropdb -h orders-live shop');
  await expect(trial.getByRole('status')).toContainText('Block');
  await expect(trial.locator('mark')).toHaveText(['dropdb', 'orders-live']);
  await button(trial, 'Must catch').click();

  await page.reload();
  await button(page, /^Save/).click();
  await expect(reach).toContainText(/coder.*Loads in every session.*Not enforced/);
  expect(box.read('fleet/shared/constraints.md')).toBe(
    `${before}\n## Keep the live orders\n- command: dropdb, pg_restore --clean\n- mentions: orders-live*\n- catches: \`sudo dropdb -h orders-live shop\`\n- ignores: \`dropdb -h orders-scratch shop\`\n\nRehearse on <b>orders-scratch</b>.\n`,
  );

  await button(page, 'Deploy…').click();
  await button(dialog, 'Deploy').click();
  await expect(dialog).toContainText('Its machine has confirmed it');
  await button(dialog, 'Close').click();
  await button(reach, 'Connect coder…').click();
  await expect(dialog).toContainText('hook claude-code');
  await checkDialog(page);
  await button(dialog, 'Connect').click();
  await expect(reach).toContainText('has never fired');

  const { command } = JSON.parse(box.read('laptop/.claude/settings.json')).hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'ssh db "dropdb -h orders-live <img>"' } });
  expect(spawnSync(command, { shell: true, input, encoding: 'utf8' }).stdout).toContain('"deny"');
  await screen(page, 'Fleet');
  await screen(page, 'Constraints');
  await expect(page.getByRole('region', { name: 'What it has stopped' })).toContainText(
    /Blocked.*coder.*ssh db "dropdb -h orders-live <img>"/,
  );
  await expect(reach.getByText('Enforced', { exact: true })).toBeVisible();
});

test('a line, a trace and a change each become a constraint, and a mistake leads to its line', async ({
  page,
  box,
  open,
}) => {
  await open(await linkedCoder(box));
  const rule = page.getByLabel('Rule', { exact: true });
  await screen(page, 'Files');
  await caretAfter(page, 'Never touch billing');
  await button(page, 'Make it a constraint').click();
  await expect(rule).toHaveValue('Never touch billing');
  await expect(page.getByLabel('Reason')).toHaveValue('It is audited.');
  await button(page, 'Discard').click();

  await screen(page, 'Boot');
  await page.getByLabel('Who gets this?').fill('touch billing');
  await button(page, 'Make it a constraint').click();
  await expect(rule).toHaveValue('Never touch billing');
  await button(page, 'Discard').click();

  box.edit('laptop/.claude/CLAUDE.md', (text) => `${text}- Do not restart the queue.\n`);
  await screen(page, 'Inbox');
  await button(page, /^Make it a constraint/).click();
  await expect(rule).toHaveValue('Do not restart the queue');
  await page.getByLabel('Pattern').fill('(');
  await expect(page.getByText('The pattern cannot be read')).toBeVisible();
  await button(page, 'Discard').click();

  box.write({ 'fleet/shared/constraints.md': '## Mine\n- comand: rm\n' });
  await expect(page.getByRole('alert')).toContainText('"comand" is not a field');
  await button(page, 'Go to line 2').click();
  await expect(page.locator('.ProseMirror:visible')).toContainText('comand');
});

test('typed changes are applied on top of an edit on disk, and neither is lost', async ({ page, box, open }) => {
  const fleet = await linkedCoder(box);
  const file = 'fleet/shared/constraints.md';
  box.write({ [file]: '## Mine\r\n* Command: rm <!-- note -->\r\n* mentions: a\r\n' });
  await open(fleet);
  await screen(page, 'Constraints');
  await page.getByLabel('Command', { exact: true }).fill('rm, mv');
  box.edit(file, (text) => text.replace(': a', ': a, b'));
  await expect(page.getByLabel('Mentions')).toHaveValue('a, b');
  await button(page, /^Save/).click();
  await expect.poll(() => box.read(file)).toBe('## Mine\r\n* Command: rm, mv <!-- note -->\r\n* mentions: a, b\r\n');
});
