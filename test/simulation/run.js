import { bundleProgram } from '../../scripts/bundle.js';
import { run } from '../../scripts/tools.js';

run(process.execPath, [await bundleProgram('test/simulation/main.ts'), ...process.argv.slice(2)]);
