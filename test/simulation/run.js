// Node 20 does not run TypeScript by itself. The simulation is bundled, since a module runner would slow every call between files.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { ROOT, run } from '../../scripts/tools.js';

// Two folders below the project's root, as this one is, so that paths from there hold.
fs.mkdirSync(path.join(ROOT, '.cache'), { recursive: true });
const outDir = fs.mkdtempSync(path.join(ROOT, '.cache/simulation-'));
process.on('exit', () => fs.rmSync(outDir, { recursive: true }));
await build({
  configFile: path.join(ROOT, 'vite.node.config.ts'),
  logLevel: 'warn',
  build: {
    ssr: path.join(ROOT, 'test/simulation/main.ts'),
    outDir,
    emptyOutDir: false,
    minify: false,
    rolldownOptions: { output: { entryFileNames: 'main.mjs', chunkFileNames: '[name]-[hash].mjs' } },
  },
});
run(process.execPath, [path.join(outDir, 'main.mjs'), ...process.argv.slice(2)]);
