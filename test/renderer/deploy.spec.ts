import fs from 'node:fs';
import { button, expect, test } from '../support/app.ts';

const section = (name) =>
  `## ${name}\n\n${Array.from({ length: 60 }, (_, at) => `- ${name} fact ${at}: ${'word '.repeat(12).trim()}\n`).join('')}\n`;
const MEMORY = `# Memory\n\n${['Alpha', 'Bravo', 'Charlie', 'Delta', 'Echo', 'Foxtrot'].map(section).join('')}`;
const MARKERS = '<<<<<<< ours\na\n>>>>>>> theirs\n';

test('Deploy sends only what it showed, and keeps its note through Make it fit', async ({ page, box, open }) => {
  const fleet = (...args) => box.json(args, { cwd: 'fleet' });
  box.write({ 'ws/MEMORY.md': MEMORY });
  await box.json(['init', 'fleet']);
  await fleet('add', 'ops', '--from', box.path('ws'), '--runtime', 'openclaw@2026.3.22', '--link');
  await fleet('deploy');
  box.edit('fleet/steward.yaml', (text) => `${text}    pins: [{ file: MEMORY.md, text: "Delta fact 30" }]\n`);
  await open('fleet');
  await button(page, 'Deploy…').click();
  const dialog = page.getByRole('dialog', { name: 'Deploy', exact: true });
  const [note, override] = [dialog.getByLabel('What this deployment is for'), dialog.getByRole('checkbox')];

  await test.step('an override covers the problems that were shown', async () => {
    await note.fill('Keep Delta');
    await override.check();
    await expect(button(dialog, 'Deploy anyway')).toBeEnabled();
    box.write({ 'fleet/agents/ops/TOOLS.md': MARKERS });
    await expect(button(dialog, 'Show the new plan')).toBeVisible();
    await button(dialog, 'Deploy anyway').click();
    await expect(dialog).toContainText('Nothing was sent. The plan has changed');
    await expect(dialog).toContainText('TOOLS.md contains git');
    await expect(override).not.toBeChecked();
    expect(fs.existsSync(box.path('ws/TOOLS.md'))).toBe(false);
    box.write({ 'fleet/agents/ops/TOOLS.md': 'Mended.\n' });
    await button(dialog, 'Show the new plan').click();
  });

  await test.step('after Make it fit the note is there, and what was moved out leaves the boot', async () => {
    await button(dialog, 'Make it fit…').click();
    await page
      .getByRole('dialog')
      .getByText(/^Move \d+ sections? from MEMORY.md to/)
      .first()
      .click();
    await button(page.getByRole('dialog'), 'Apply').click();
    await expect(note).toHaveValue('Keep Delta');
    await expect(dialog).toContainText('No longer in the prompt:');
    await button(dialog, 'Deploy').click();
    await button(page.getByRole('dialog', { name: 'Deployed' }), 'Close').click();
    expect(box.read('ws/TOOLS.md')).toBe('Mended.\n');
  });

  await test.step('entering a retired agent’s name offers to restore that agent', async () => {
    await fleet('remove', 'ops');
    await page.keyboard.press('ControlOrMeta+k');
    await page.keyboard.type('Add an agent');
    await page.keyboard.press('Enter');
    await page.getByLabel('Name').fill('ops');
    await expect(button(page, 'Bring ops back')).toBeVisible();
    await button(page, 'Bring ops back').click();
    await expect(page.getByText('ops is back.')).toBeVisible();
  });
});
