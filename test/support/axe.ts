import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** The open dialog has no serious finding of axe. It takes a fraction of the time of a whole screen. */
export async function checkDialog(page) {
  await expect(page.getByRole('dialog')).toBeVisible();
  await expect(page.locator('dialog [aria-busy=true]')).toHaveCount(0);
  const axe = new AxeBuilder({ page }).setLegacyMode().include('dialog[open]');
  const { violations } = await axe.options({ resultTypes: ['violations'] }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)).toEqual([]);
}
