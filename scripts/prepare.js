// npm runs this after `npm install` here, before `npm pack`, and when the package is installed from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { ensurePackages, ROOT, runNode } from './tools.js';

/**
 * In a global install from git, npm makes the package's folder a link to its temporary clone, unpacks through that
 * link, and then deletes the clone. Replacing the link with a real folder keeps the files.
 */
function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !path.basename(ROOT).startsWith('git-clone')) return;
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'steward');
  if (!fs.existsSync(place) || !fs.lstatSync(place).isSymbolicLink() || fs.realpathSync(place) !== ROOT) return;
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}

// A global install from git does not install development packages.
if (!fs.existsSync(path.join(ROOT, 'node_modules', 'vite'))) ensurePackages();
runNode('scripts/build.js');
unlinkTemporaryClone();
