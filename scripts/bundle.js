// Node 20 cannot run TypeScript. The benchmarks and the simulation are bundled like the product, because a module
// runner would slow down every call between files.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'vite';
import { ROOT } from './tools.js';

/**
 * Bundles a program into a folder that is removed when this process exits.
 * @param {string} entry Its path in the project.
 * @returns {Promise<string>} The file to run.
 */
export async function bundleProgram(entry) {
  // Two levels below the project's root, so that the bundle finds node_modules and the tests' relative paths work.
  fs.mkdirSync(path.join(ROOT, '.cache'), { recursive: true });
  const outDir = fs.mkdtempSync(path.join(ROOT, '.cache/bundle-'));
  process.on('exit', () => fs.rmSync(outDir, { recursive: true }));
  await build({
    configFile: path.join(ROOT, 'vite.node.config.ts'),
    logLevel: 'warn',
    build: {
      ssr: path.join(ROOT, entry),
      outDir,
      emptyOutDir: false,
      rolldownOptions: { external: ['@playwright/test'], output: { entryFileNames: 'main.mjs' } },
    },
  });
  return path.join(outDir, 'main.mjs');
}
