import { findChromium } from '../../scripts/chromium.js';
import { expect, test } from '../support/app.ts';

// The browser's smallest font size, which makes text larger and leaves all else as it is.
test.use({ launchOptions: { executablePath: findChromium(), args: ['--blink-settings=minimumFontSize=24'] } });

test('with large text, nothing on Fleet overflows', async ({ page, box, open }) => {
  await box.demo();
  await open('fleet');
  await expect(page.getByRole('table', { name: 'Agents' })).toContainText('books');
  for (const width of [1440, 1150, 900, 390]) {
    await page.setViewportSize({ width, height: 1500 });
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll('main :is(.bar, .page, td, .badge, .button)')]
        .filter(
          (each) =>
            each.scrollWidth > each.clientWidth + 1 ||
            (!each.matches('.page') && each.scrollHeight > each.clientHeight + 1),
        )
        .map((each) => `${each.tagName}.${each.className}: ${each.textContent.slice(0, 30)}`),
    );
    expect(overflowing, `at ${width}`).toEqual([]);
  }
});
