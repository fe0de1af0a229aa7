// `npm start` opens the desktop app if it can run here, and otherwise the same app in the browser.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { findDesktopProblem, findElectron } from './electron.js';
import { ensurePackages, ROOT, run, runNode } from './tools.js';

/** If Electron fails this early, it never showed a window. That happens when the system refuses its sandbox. */
const START_UP_MS = 10_000;
const args = process.argv.slice(2);
const isSmoke = args.includes('--smoke');
// npm runs scripts in the checkout, but a folder argument is relative to the user's current folder.
const cwd = process.env.INIT_CWD ?? process.cwd();

/** @returns {Promise<string | undefined>} why it could not run */
async function runDesktop() {
  const reason =
    !isSmoke && args.some((arg) => arg.startsWith('--')) ? 'options for the browser were given' : findDesktopProblem();
  if (reason) return reason;
  if (!findElectron()) {
    console.error('Fetching Electron…');
    spawnSync(process.execPath, [path.join(ROOT, 'node_modules/electron/install.js')], {
      stdio: 'ignore',
      timeout: 300_000,
    });
  }
  const binary = findElectron();
  if (!binary) return 'Electron could not be downloaded';

  if (isSmoke) {
    run(binary, [path.join(ROOT, 'dist/main.cjs'), '--smoke']);
    return undefined;
  }

  const started = Date.now();
  const child = spawn(binary, [path.join(ROOT, 'dist/main.cjs'), ...args], { cwd, stdio: 'inherit' });
  const failed = await once(child, 'exit').then(
    ([code]) => code !== 0,
    () => true,
  );
  return failed && Date.now() - started < START_UP_MS ? 'Electron stopped as it started' : undefined;
}

ensurePackages();
runNode('scripts/build.js');
const reason = await runDesktop();
if (reason && isSmoke) {
  console.error(`The smoke test cannot run, because ${reason}.`);
  process.exitCode = 1;
} else if (reason) {
  console.error(`Opening Steward in the browser, because ${reason}.`);
  const server = spawn(process.execPath, [path.join(ROOT, 'dist/steward.cjs'), 'open', ...args], {
    cwd,
    stdio: 'inherit',
  });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) process.on(signal, () => server.kill(signal));
  await once(server, 'exit');
  process.exitCode = server.exitCode ?? 0;
}
