import { button, expect, lineWith, screen, test } from '../support/app.ts';
import { checkDialog } from '../support/axe.ts';

test('the steward searches, previews a briefing, and opens the replay of a decision whose evidence changed', async ({
  page,
  box,
  open,
}) => {
  await box.json(['demo', 'fleet']);
  await open('fleet');
  await screen(page, 'Search');
  await page.getByLabel('Search for').fill('when are the wages run');
  await page
    .getByRole('button', { name: /Payroll runs on the 25th.*books/ })
    .first()
    .click();
  await expect(lineWith(page, 'Payroll runs on the 25th').first()).toBeInViewport();

  await screen(page, 'Search');
  await page.getByLabel('Search for').fill('when do the backups run');
  await page.getByLabel('Agent', { exact: true }).selectOption('ops');
  const result = (text) => page.getByRole('list', { name: 'Results' }).getByRole('listitem').filter({ hasText: text });
  await expect(result('run at 03:00')).toContainText('Unreviewed');
  await expect(result('run at 02:00')).toContainText('Superseded');
  await button(result('run at 02:00'), /Leave MEMORY.md out/).click();
  await expect(result('run at 02:00')).toContainText('Found until the next deployment');
  await button(page, 'Search MEMORY.md again').click();
  await expect(result('Found until')).toHaveCount(0);

  await button(page, 'Briefing').click();
  await page.getByLabel('The task').fill('Schedule the warehouse export');
  await page.getByLabel('Budget').selectOption('500');
  await expect(page.getByRole('region', { name: 'Briefing' })).toContainText(
    /Last checkpoint.*Already tried.*Left out/s,
  );
  await expect(page.locator('.prompt strong').last()).toContainText('Left out');

  await screen(page, 'History');
  await button(page, 'Agent decisions').click();
  await button(page.getByRole('article', { name: /Compare prices/ }), 'Share with all').click();
  await expect(page.getByRole('article', { name: /Compare prices/ })).toContainText('Shared');
  expect(box.read('fleet/shared/memory/decisions.md')).toContain('Compare prices with delivery included.');
  await button(page, /1 citing outdated text/).click();
  await button(page.getByRole('article'), 'Replay').click();
  await expect(page.getByRole('table', { name: 'What led up to it' })).toContainText(/run at 02:00.*Changed since/);
  await expect(page.getByRole('region', { name: 'Constraints in force' })).toContainText('Keep the live orders');
  await button(page, 'Read the exact text…').click();
  await expect(page.getByRole('dialog')).toContainText('Red Lines');
  await checkDialog(page);
});
