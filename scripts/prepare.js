// npm runs this after `npm install` here, before `npm pack`, and when the package is installed from a git URL.
import fs from 'node:fs';
import path from 'node:path';
import { ensurePackages, ROOT, runNode } from './tools.js';

/**
 * Installing globally from git, npm links the package's place to its own temporary clone, unpacks through that link,
 * and then deletes the clone. A real folder in the link's place gets the files instead.
 * @returns {void}
 */
function unlinkTemporaryClone() {
  const prefix = process.env.npm_config_global_prefix;
  if (!prefix || !path.basename(ROOT).startsWith('git-clone')) return;
  const place = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'steward');
  if (!fs.existsSync(place) || !fs.lstatSync(place).isSymbolicLink() || fs.realpathSync(place) !== ROOT) return;
  fs.unlinkSync(place);
  fs.mkdirSync(place);
}

// Such an install also brings no development packages with it.
if (!fs.existsSync(path.join(ROOT, 'node_modules', 'vite'))) ensurePackages();
runNode('scripts/build.js');
unlinkTemporaryClone();
