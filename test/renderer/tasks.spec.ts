import { button, expect, screen, test } from '../support/app.ts';

test('a rollback and an answer apply to what was shown, notes keep their line breaks, and a year can be typed', async ({
  page,
  box,
  open,
}) => {
  await box.demo();
  const memory = 'fleet/agents/books/MEMORY.md';
  box.edit(memory, (text) => `${text}- The auditor comes in the third week of February.\n`);
  await open('fleet');
  const dialog = page.getByRole('dialog');

  await button(page, 'Roll back…').click();
  await expect(button(page, 'Roll back, then deploy…')).toBeDisabled();
  await dialog.getByRole('radio', { name: /As at deployment.*second week/ }).check();
  await expect(button(page, 'Roll back, then deploy…')).toBeEnabled();
  box.edit(memory, (text) => text.replace('third week', 'last week'));
  await button(page, 'Roll back, then deploy…').click();
  await expect(dialog.getByRole('alert')).toContainText('has changed since it was shown');
  await expect(dialog.getByRole('radio', { name: /As it is now.*last week/ })).not.toBeChecked();
  await dialog.getByRole('radio', { name: /As at deployment/ }).check();
  await button(page, 'Roll back, then deploy…').click();
  await button(page.getByRole('dialog', { name: /Deploy/ }), 'Cancel').click();
  expect(box.read(memory).match(/auditor comes.*/g)).toEqual(['auditor comes in the second week of February.']);
  await expect(button(page, 'Roll back…')).toHaveCount(0);

  await screen(page, 'Tasks');
  await button(page, 'Answer…').click();
  await page.getByLabel('Your answer').fill('Yes, go ahead.');
  box.edit('fleet/machines/ops/workspace/tasks/ACTIVE.md', (text) => text.replace('from before June', 'and backups'));
  await box.run(['pull'], { cwd: 'fleet' });
  await button(page, 'Answer, then deploy…').click();
  await expect(dialog.getByRole('alert')).toContainText('The question has changed');
  await expect(dialog.getByText(/ops asks:.*and backups/)).toBeVisible();
  expect(box.read('fleet/shared/tasks/ACTIVE.md')).not.toContain('go ahead');
  await button(dialog, 'Cancel').click();

  await button(page, 'Add a task').click();
  await dialog.getByLabel('Title').fill('Order toner');
  await dialog.getByLabel('Note').fill('Black first.\nThen cyan.');
  await button(dialog, 'Add').click();
  expect(await page.getByRole('listitem', { name: 'Order toner' }).innerText()).toContain('Black first.\nThen cyan.');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('replay ops');
  await page.keyboard.press('Enter');
  const moment = page.getByLabel('Time to replay');
  await expect(moment).toHaveValue(/^\d{4}/);
  await moment.focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Tab');
  await page.keyboard.type('2019', { delay: 50 });
  await expect(moment).toHaveValue(/^2019-/);
  await expect(page.getByText(/sent no snapshot before 2019-/)).toBeVisible();
});
