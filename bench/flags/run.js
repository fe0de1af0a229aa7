import { bundleProgram } from '../../scripts/bundle.js';
import { run } from '../../scripts/tools.js';

run(process.execPath, [await bundleProgram('bench/flags/main.ts'), ...process.argv.slice(2)]);
