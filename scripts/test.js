// `npm test`, from a fresh clone.
import { ensurePackages, runNode } from './tools.js';

ensurePackages();
(await import('./chromium.js')).ensureChromium();
runNode('scripts/build.js');
runNode('node_modules/vitest/vitest.mjs', 'run');
runNode('node_modules/@playwright/test/cli.js', 'test');
