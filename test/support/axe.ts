import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** Checks that axe finds no serious issue in the open dialog. This is much faster than checking a whole screen. */
export async function checkDialog(page) {
  await expect(page.getByRole('dialog')).toBeVisible();
  await expect(page.locator('dialog [aria-busy=true]')).toHaveCount(0);
  const axe = new AxeBuilder({ page }).setLegacyMode().include('dialog[open]');
  const { violations } = await axe.options({ resultTypes: ['violations'] }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)).toEqual([]);
}
