// Node 20 does not run TypeScript by itself.
import path from 'node:path';
import { runnerImport } from 'vite';
import { ROOT } from '../../scripts/tools.js';

await runnerImport(path.join(ROOT, 'test/simulation/main.ts'), { root: ROOT, logLevel: 'warn' });
