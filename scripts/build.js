// Builds dist/: the command, the core's worker, the desktop shell and the page. Unlike Forge, it runs on Node 20.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { pack } from './pack.js';
import { ROOT } from './tools.js';

const outDir = path.join(ROOT, 'dist');
const BUNDLES = { worker: 'core/api/server/worker.ts', main: 'electron/main.ts' };

/**
 * @param {Record<string, string>} input
 * @param {import('vite').Rolldown.OutputOptions} output
 * @param {import('vite').BuildOptions} more
 */
const bundle = (input, output = {}, more = {}) =>
  build({
    root: ROOT,
    configFile: path.join(ROOT, 'vite.node.config.ts'),
    logLevel: 'warn',
    build: {
      outDir,
      emptyOutDir: false,
      rolldownOptions: {
        input,
        external: ['electron'],
        output: { format: 'cjs', entryFileNames: '[name].cjs', ...output },
      },
      ...more,
    },
  });

fs.rmSync(outDir, { recursive: true, force: true });
for (const [name, entry] of Object.entries(BUNDLES)) await bundle({ [name]: path.join(ROOT, entry) });

const built = await bundle(
  { command: path.join(ROOT, 'cli/main.ts'), plugin: path.join(ROOT, 'cli/openclaw/plugin.ts') },
  { codeSplitting: true, chunkFileNames: '[name]-[hash].cjs', dynamicImportInCjs: false, charset: 'ascii' },
  { write: false, minify: true },
);
const chunks = [built]
  .flat()
  .flatMap((each) => ('output' in each ? each.output : []))
  .filter((each) => each.type === 'chunk');
fs.writeFileSync(path.join(outDir, 'steward.cjs'), pack(chunks), { mode: 0o755 });
await build({
  configFile: path.join(ROOT, 'vite.renderer.config.ts'),
  logLevel: 'warn',
  build: { outDir: path.join(outDir, 'ui') },
});
