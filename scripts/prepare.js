// npm runs this after `npm install` here, before `npm pack`, and when the package is installed from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { ensurePackages, ROOT, runNode } from './tools.js';

// A global install from git brings no development packages with it.
if (!fs.existsSync(path.join(ROOT, 'node_modules', 'vite'))) ensurePackages();
runNode('scripts/build.js');
