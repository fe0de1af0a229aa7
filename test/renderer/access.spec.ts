import { AxeBuilder } from '@axe-core/playwright';
import { button, expect, screen, test } from '../support/app.ts';

async function choose(page, typed, option) {
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('combobox', { name: 'Go to or do' })).toBeFocused();
  await page.keyboard.type(typed);
  await expect(page.getByRole('option', { selected: true }).filter({ hasText: option })).toBeVisible();
  await page.keyboard.press('Enter');
}

/** Checks the light theme, then the colours again in the dark theme. */
async function findingsOn(page, within = 'html') {
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
  const findings = [];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page })
      .include(within)
      .setLegacyMode()
      .options({ resultTypes: ['violations'] });
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    for (const { id, impact, nodes } of violations)
      if (impact === 'serious' || impact === 'critical')
        findings.push(
          ...nodes.slice(0, 3).map(({ html, any }) => `${colorScheme} ${id}: ${html.slice(0, 120)} ${any[0]?.message}`),
        );
  }
  return findings;
}

test('the palette reaches actions, agents and files, and axe finds no serious issue on any screen', async ({
  page,
  open,
}) => {
  test.slow();
  const check = async (name, within?) => expect.soft(await findingsOn(page, within), name).toEqual([]);
  await open();
  await expect(button(page, /Try the sample/)).toBeVisible();
  await check('Welcome');
  await choose(page, 'sample', 'Try the sample');
  await expect(page.getByRole('region', { name: 'Needs you' })).toBeVisible({ timeout: 60_000 });

  for (const name of ['Fleet', 'Files', 'Boot', 'Inbox', 'Constraints', 'Tasks', 'History']) {
    await screen(page, name);
    await check(name);
  }
  for (const [typed, option, shown] of [
    ['research', /^research\s*$/, page.getByRole('heading', { name: 'research', level: 1 })],
    ['see evals', 'See the evals', button(page, 'Add an eval')],
    ['replay ops', 'Replay ops', page.getByRole('region', { name: 'What was loaded' })],
    ['payroll day', 'Search all memory', page.getByLabel('Search for')],
    ['ops soul', 'agents/ops/SOUL.md', page.getByRole('heading', { name: 'SOUL.md' })],
  ]) {
    await choose(page, typed, option);
    await expect(shown).toBeVisible();
    await check(typed);
  }

  await screen(page, 'Tasks');
  for (const [typed, title] of [
    ['deploy', /Deploy/],
    ['add eval', /eval/],
    ['shortcuts', /Keyboard shortcuts/],
    ['new file', /New file/],
    ['settings', /settings/],
    ['replace key', /key/],
    ['clone', /from its remote/],
    ['doctor', /set-up/],
  ]) {
    await choose(page, typed, title);
    await expect(page.getByRole('dialog', { name: title })).toBeVisible();
    await check(typed, 'dialog');
    await page.keyboard.press('Escape');
  }

  // Closing a dialog restores the focus, and the focus is visible.
  await button(page, /^Commands/).focus();
  await page.keyboard.press('Enter');
  await check('The palette');
  await page.keyboard.press('Escape');
  await expect(button(page, /^Commands/)).toBeFocused();
  await expect(button(page, /^Commands/)).toHaveCSS('outline-style', 'solid');
});
