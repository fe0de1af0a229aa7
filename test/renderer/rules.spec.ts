import { button, expect, screen, test } from '../support/app.ts';

const getMemory = (count) => `# Memory\n\n## Tests\n\n- Parser suite: ${count} green\n\n## Readers\n\n- This week: 7\n`;

/** A fleet whose steward has accepted an update under "Tests" on three occasions. */
async function createFleet(box) {
  box.write({ 'ws/AGENTS.md': '# Agents\n', 'ws/MEMORY.md': getMemory(100) });
  const steward = (...args) => box.json(args, { cwd: 'fleet' });
  await box.json(['init', 'fleet']);
  await steward('add', 'ops', '--from', box.path('ws'), '--link');
  await steward('deploy');
  for (const count of [101, 102, 103]) {
    box.write({ 'ws/MEMORY.md': getMemory(count) });
    await steward('pull');
    await steward('accept', '--agent', 'ops');
  }
  return steward;
}

test('an offered rule is added, accepts an update that is then undone, and is revoked', async ({ box, open, page }) => {
  const steward = await createFleet(box);
  await open(box.path('fleet'));
  await screen(page, 'Inbox');
  const offer = page.getByRole('region', { name: 'Offer of a standing rule' });
  await expect(offer).toContainText('under “Tests” in ops’s MEMORY.md on 3 occasions');
  await button(offer, 'Add the rule').click();
  await expect(offer).toBeHidden();

  box.write({ 'ws/MEMORY.md': getMemory(120) });
  await steward('pull');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('standing rules');
  await page.keyboard.press('Enter');
  const dialog = page.getByRole('dialog', { name: 'Standing rules' });
  await expect(dialog).toContainText('1 update accepted');

  await button(dialog, 'Add a rule…').click();
  await expect(page.getByLabel('Under')).toHaveText('“Readers”');
  await button(page, 'Add the rule').click();
  await expect(dialog).toContainText('Under “Readers”');

  await dialog.getByText('What it accepted last').click();
  await expect(dialog).toContainText('Parser suite: 120 green (103 → 120)');
  await button(dialog, 'Undo').click();
  await expect(dialog).toContainText('Undone');
  await button(dialog, 'Revoke').first().click();
  await expect(dialog.getByRole('region', { name: 'Declined or revoked' })).toContainText('Under “Tests”');
  expect((await steward('review')).changes).toMatchObject([{ added: ['- Parser suite: 120 green'] }]);
  expect((await steward('rule', 'list')).rules).toMatchObject([{ heading: 'Readers' }]);
});
