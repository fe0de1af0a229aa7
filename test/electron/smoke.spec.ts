import path from 'node:path';
import { _electron } from '@playwright/test';
import { findDesktopProblem, findElectron } from '../../scripts/electron.js';
import { caretAfter, expect, lineWith, test } from '../support/app.ts';
import { ROOT } from '../support/sandbox.ts';

const reason = findElectron() ? findDesktopProblem() : 'Electron’s binary is not installed';

test(`the real desktop app opens a folder, and keeps a draft over a quit${reason ? ` (skipped: ${reason})` : ''}`, async ({
  box,
}) => {
  test.skip(reason !== undefined, reason);
  box.write({ 'ws/SOUL.md': 'Soul.\n' });
  const args = [path.join(ROOT, 'dist/main.cjs'), box.path('ws')];
  const launch = () =>
    _electron.launch({
      executablePath: findElectron(),
      args,
      env: { ...process.env, STEWARD_HOME: box.path('state') },
    });

  const first = await launch();
  const page = await first.firstWindow();
  await caretAfter(page, 'Soul.');
  await page.keyboard.type(' Mine.');
  await first.close();

  const second = await launch();
  await expect(lineWith(await second.firstWindow(), 'Soul. Mine.')).toBeVisible();
  await second.close();
});
