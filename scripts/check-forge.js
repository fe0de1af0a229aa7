// Runs Forge's bundling and packaging around a stand-in for Electron's binary, and checks what it packed.
// That shows that the app's files are all there. It does not show that Electron starts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { listPackage } from '@electron/asar';
import electronPackage from 'electron/package.json' with { type: 'json' };
import { ROOT, run } from './tools.js';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steward-forge-'));
const standIn = ['electron', 'version', 'LICENSE', 'LICENSES.chromium.html', 'resources/default_app.asar'].map((name) =>
  path.join(folder, 'files', name),
);
for (const file of standIn) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, '');
}
const zip = path.join(folder, `electron-v${electronPackage.version}-linux-x64.zip`);
run('sh', ['-c', 'cd "$1" && zip -qr "$2" .', 'sh', path.join(folder, 'files'), zip]);
run(
  process.execPath,
  ['node_modules/@electron-forge/cli/dist/electron-forge.js', 'package', '--platform=linux', '--arch=x64'],
  {
    ...process.env,
    STEWARD_ELECTRON_STAND_IN: folder,
  },
);

const packaged = path.join(ROOT, 'out', 'Steward-linux-x64');
const archive = path.join(packaged, 'resources', 'app.asar');
const files = listPackage(archive, { isPack: false });
for (const file of ['/package.json', '/.vite/build/main.cjs', '/.vite/build/ui/index.html'])
  assert(files.includes(file), `${file} is not packaged`);
assert(fs.existsSync(`${archive}.unpacked/.vite/build/worker.cjs`), 'The worker is not outside the archive');
assert(!files.some((file) => file.includes('node_modules')), 'node_modules is packaged');
console.log(`Forge packaged ${files.length} files.`);

// What it made cannot run, and must not pass for the app.
for (const made of [folder, packaged]) fs.rmSync(made, { recursive: true });
