// The benchmarks are bundled as the product is, since a module runner would slow every call between files.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'vite';
import { findChromium } from '../scripts/chromium.js';
import { ROOT, run } from '../scripts/tools.js';

const outDir = fs.mkdtempSync(path.join(os.tmpdir(), 'steward-bench-'));
process.on('exit', () => fs.rmSync(outDir, { recursive: true }));
await build({
  configFile: path.join(ROOT, 'vite.node.config.ts'),
  logLevel: 'warn',
  build: {
    ssr: path.join(ROOT, 'bench/main.ts'),
    outDir,
    emptyOutDir: false,
    rolldownOptions: { external: ['@playwright/test'], output: { entryFileNames: 'main.mjs' } },
  },
});
await build({
  configFile: false,
  root: path.join(ROOT, 'bench/bare'),
  logLevel: 'warn',
  build: { outDir: path.join(outDir, 'bare'), emptyOutDir: false },
});
fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(outDir, 'node_modules'), 'junction');
run(process.execPath, [path.join(outDir, 'main.mjs'), path.join(ROOT, 'dist/steward.cjs'), ...process.argv.slice(2)], {
  ...process.env,
  STEWARD_CHROMIUM: findChromium(),
});
