// Makes a zip with the layout of Electron's download, with only the files that Forge reads or edits. It cannot run.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import electronPackage from 'electron/package.json' with { type: 'json' };
import { NtExecutable, NtExecutableResource } from 'resedit';
import { ROOT } from './tools.js';

/** The fuses as they appear in the binary: a marker, the format, their number, and a 1 for each fuse that is on. */
const FUSES = `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09${'1'.repeat(9)}`;
const PLIST = '<plist version="1.0"><dict><key>CFBundleIconFile</key><string>electron.icns</string></dict></plist>';
const MAC = 'Electron.app/Contents';
const ICON_GROUP = 14;

/** The packager edits the icon and version of a Windows program, so this must be a real program with one of each. */
function buildExe() {
  const exe = NtExecutable.from(fs.readFileSync(path.join(ROOT, 'node_modules/electron-winstaller/vendor/Setup.exe')));
  const resources = NtExecutableResource.from(exe);
  for (const { id } of resources.entries.filter(({ type }) => type === ICON_GROUP).slice(1))
    resources.removeResourceEntry(ICON_GROUP, id);
  resources.outputResource(exe);
  return Buffer.from(exe.generate());
}

/** @satisfies {Record<string, () => Record<string, string | Buffer>>} */
const FILES = {
  linux: () => ({ electron: FUSES, 'chrome-sandbox': '', 'resources/default_app.asar': '' }),
  win32: () => ({
    'electron.exe': Buffer.concat([buildExe(), Buffer.from(FUSES)]),
    'resources/default_app.asar': '',
  }),
  darwin: () => ({
    [`${MAC}/Info.plist`]: PLIST,
    [`${MAC}/MacOS/Electron`]: '',
    [`${MAC}/Resources/default_app.asar`]: '',
    [`${MAC}/Frameworks/Electron Framework.framework/Electron Framework`]: FUSES,
    [`${MAC}/Frameworks/Electron Helper.app/Contents/Info.plist`]: PLIST,
    [`${MAC}/Frameworks/Electron Helper.app/Contents/MacOS/Electron Helper`]: '',
  }),
};

/**
 * @param {string} folder
 * @param {keyof typeof FILES} platform
 */
export function writeStandIn(folder, platform) {
  const { version } = electronPackage;
  const files = path.join(folder, platform);
  const all = { version, LICENSE: '', 'LICENSES.chromium.html': '', ...FILES[platform]() };
  for (const [name, content] of Object.entries(all)) {
    fs.mkdirSync(path.dirname(path.join(files, name)), { recursive: true });
    fs.writeFileSync(path.join(files, name), content, { mode: 0o755 });
  }
  execFileSync('zip', ['-qr', path.join(folder, `electron-v${version}-${platform}-x64.zip`), '.'], { cwd: files });
}
