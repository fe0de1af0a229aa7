// Builds dist/: the command, the core's worker, the desktop shell and the page. Unlike Forge, it runs on Node 20.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { ROOT } from './tools.js';

const outDir = path.join(ROOT, 'dist');
const BUNDLES = { steward: 'cli/main.ts', worker: 'core/server/worker.ts', main: 'electron/main.ts' };

fs.rmSync(outDir, { recursive: true, force: true });
for (const [name, entry] of Object.entries(BUNDLES)) {
  const banner = name === 'steward' ? '#!/usr/bin/env node' : '';
  await build({
    root: ROOT,
    configFile: path.join(ROOT, 'vite.node.config.ts'),
    logLevel: 'warn',
    build: {
      outDir,
      emptyOutDir: false,
      rolldownOptions: {
        input: path.join(ROOT, entry),
        external: ['electron'],
        output: { format: 'cjs', entryFileNames: `${name}.cjs`, banner },
      },
    },
  });
}
fs.chmodSync(path.join(outDir, 'steward.cjs'), 0o755);
await build({
  configFile: path.join(ROOT, 'vite.renderer.config.ts'),
  logLevel: 'warn',
  build: { outDir: path.join(outDir, 'ui') },
});
