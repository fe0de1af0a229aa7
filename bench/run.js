import path from 'node:path';
import { build } from 'vite';
import { bundleProgram } from '../scripts/bundle.js';
import { findChromium } from '../scripts/chromium.js';
import { ROOT, run } from '../scripts/tools.js';

const program = await bundleProgram('bench/main.ts');
await build({
  configFile: false,
  root: path.join(ROOT, 'bench/bare'),
  logLevel: 'warn',
  build: { outDir: path.join(path.dirname(program), 'bare'), emptyOutDir: false },
});
run(process.execPath, [program, path.join(ROOT, 'dist/steward.cjs'), ...process.argv.slice(2)], {
  ...process.env,
  STEWARD_CHROMIUM: findChromium(),
});
