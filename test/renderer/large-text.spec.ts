import { findChromium } from '../../scripts/chromium.js';
import { expect, test } from '../support/app.ts';

test.use({ launchOptions: { executablePath: findChromium(), args: ['--blink-settings=minimumFontSize=24'] } });

test('with the browser’s largest minimum font size, no text in the rail overflows', async ({ page, box, open }) => {
  await box.json(['init', 'fleet']);
  await open('fleet');
  await expect(page.getByRole('navigation', { name: 'Screens' })).toBeVisible();
  const overflowing = await page
    .locator('.rail, .rail :is(.grow, .button, kbd)')
    .evaluateAll((parts) =>
      parts
        .filter((part) => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
        .map((part) => part.textContent),
    );
  expect(overflowing).toEqual([]);
});
