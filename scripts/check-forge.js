// Runs Forge's bundling and packaging around a stand-in for Electron's binary, and checks what it packed.
// That shows that the app's files are all there. It does not show that Electron starts.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { extractFile, listPackage } from '@electron/asar';
import { FuseState, FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { writeStandIn } from './stand-in.js';
import { ROOT, run } from './tools.js';

const { platform, maker } = parseArgs({
  options: { platform: { type: 'string', default: 'linux' }, maker: { type: 'string' } },
}).values;
assert(platform === 'linux' || platform === 'darwin' || platform === 'win32', 'Give linux, darwin or win32');
const [program, resources] = /** @type {const} */ ({
  linux: ['Steward', 'resources'],
  win32: ['Steward.exe', 'resources'],
  darwin: ['Steward.app', 'Steward.app/Contents/Resources'],
})[platform];

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steward-forge-'));
// The output cannot run, so it is removed before anyone mistakes it for the app.
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
writeStandIn(folder, platform);
const task = maker ? ['make', `--targets=${maker}`] : ['package'];
run(
  process.execPath,
  ['node_modules/@electron-forge/cli/dist/electron-forge.js', ...task, `--platform=${platform}`, '--arch=x64'],
  { ...process.env, STEWARD_ELECTRON_STAND_IN: folder },
);

/** @param {string} top */
const listFiles = (top) =>
  fs
    .readdirSync(top, { recursive: true, encoding: 'utf8' })
    .filter((file) => fs.statSync(path.join(top, file)).isFile());

const packaged = path.join(folder, 'out', `Steward-${platform}-x64`);
const archive = path.join(packaged, resources, 'app.asar');
const files = listPackage(archive, { isPack: false })
  .map((file) => file.slice(1))
  .filter((file, _, all) => !all.some((other) => other.startsWith(`${file}/`)));

// Asset names contain hashes, so follow the references from the page. Exactly those files must be in the package.
const page = new Set(['.vite/build/ui/index.html']);
for (const file of page) {
  const text = /\.(?:html|css|js)$/.test(file) ? extractFile(archive, file).toString() : '';
  for (const [name] of text.matchAll(/(?<=["'`(](?:\.\/|\/)?(?:assets\/)?)[\w.-]+-[\w-]{8}\.(?:js|css|svg|woff2)\b/g))
    page.add(`.vite/build/ui/assets/${name}`);
}
assert.deepEqual(
  files.toSorted(),
  ['package.json', '.vite/build/main.cjs', '.vite/build/worker.cjs', ...page].toSorted(),
);
assert.deepEqual(listFiles(`${archive}.unpacked`), ['.vite/build/worker.cjs']);

const fuses = await getCurrentFuseWire(path.join(packaged, program));
assert.equal(fuses[FuseV1Options.RunAsNode], FuseState.DISABLE, 'The fuses are not set');

const readIcon = (/** @type {string} */ type) => fs.readFileSync(path.join(ROOT, `electron/icons/icon.${type}`));
if (platform === 'darwin')
  assert(fs.readFileSync(path.join(packaged, resources, 'electron.icns')).equals(readIcon('icns')), 'No icon');
// The program embeds each image of the .ico file. The largest image is at the end of that file.
if (platform === 'win32')
  assert(fs.readFileSync(path.join(packaged, program)).includes(readIcon('ico').subarray(-1_000)), 'No icon');

console.log(`Forge packaged ${files.length} files for ${platform}.`);
if (maker) console.log(`It made ${listFiles(path.join(folder, 'out', 'make')).join(', ')}.`);
