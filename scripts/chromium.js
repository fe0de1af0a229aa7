import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from '@playwright/test';
import { ROOT } from './tools.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

export function findChromium() {
  const onPath = NAMES.flatMap((name) =>
    (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, name)),
  );
  return [process.env.STEWARD_CHROMIUM ?? '', chromium.executablePath(), ...onPath].find((file) => fs.existsSync(file));
}

/** As root, tries Debian's package first, which is more reliable. Otherwise uses Playwright's own download. */
export function ensureChromium() {
  /** @type {[program: string, ...args: string[]][]} */
  const apt = [
    ['apt-get', 'update', '-qq'],
    ['apt-get', 'install', '-y', '-qq', 'chromium'],
  ];
  /** @type {typeof apt} */
  const steps = [
    ...(process.getuid?.() === 0 ? apt : []),
    [process.execPath, path.join(ROOT, 'node_modules/@playwright/test/cli.js'), 'install', 'chromium'],
  ];
  for (const [program, ...args] of steps) {
    if (findChromium()) return;
    console.error(`Installing Chromium: ${path.basename(program)} ${args.join(' ')}`);
    spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  }
  if (findChromium()) return;
  console.error('Chromium could not be installed. Install it yourself, or set STEWARD_CHROMIUM to its path.');
  process.exit(1);
}
