// The frame of dist/steward.cjs, into which pack.js puts the chunks.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

/** @type {Record<string, () => void>} Each holds its code as a comment. */
const chunks = {};
/** @type {Map<string, { exports: unknown }>} */
const loaded = new Map();
/** @type {string | undefined} */
let compiledFolder;

/** @type {Map<string, vm.Script>} By the file that each is to be kept in. */
const unsaved = new Map();

/** At the end, by when V8 has compiled the functions that were used. */
function saveCompiled() {
  // A run that failed has compiled little of what the next will need.
  if (!compiledFolder || unsaved.size === 0 || process.exitCode === 1) return;
  try {
    // Not Steward's own folder, which looking at a workspace must not make.
    for (const folder of [path.dirname(compiledFolder), compiledFolder])
      if (!fs.existsSync(folder)) fs.mkdirSync(folder, { mode: 0o700 });
    for (const name of fs.readdirSync(compiledFolder))
      if (!(`./${name}` in chunks)) fs.rmSync(path.join(compiledFolder, name));
    for (const [file, script] of unsaved) {
      const data = script.createCachedData();
      fs.writeFileSync(`${file}.${process.pid}`, Buffer.concat([data, data]));
      fs.renameSync(`${file}.${process.pid}`, file);
    }
  } catch {
    // The next start is only slower for it.
  }
}

/**
 * V8 checks only that it made the data itself, and crashes on any that is damaged. So each file holds it twice:
 * comparing the halves costs less than loading a checksum would.
 * @param {string} file
 */
function readCompiled(file) {
  try {
    const both = fs.readFileSync(file);
    const data = both.subarray(0, both.length / 2);
    return data.equals(both.subarray(both.length / 2)) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} text A JSON string, or else Brotli in base64. */
const unpacked = (text) =>
  String(
    text.startsWith('"') ? JSON.parse(text) : require('node:zlib').brotliDecompressSync(Buffer.from(text, 'base64')),
  );

/** @param {string} name A chunk's name holds the hash of its code. */
function compile(name) {
  const code = unpacked(String(chunks[name]).split('\n')[1]?.slice('//'.length) ?? '');
  const file = compiledFolder && path.join(compiledFolder, name);
  const cachedData = file ? readCompiled(file) : undefined;
  const wrapped = `(function (exports, require, module, __filename, __dirname, keepCompiledIn) {${code}\n})`;
  const script = new vm.Script(wrapped, { filename: name, cachedData });
  if (file && script.cachedDataRejected !== false) unsaved.set(file, script);
  return /** @type {(...args: unknown[]) => void} */ (/** @type {unknown} */ (script.runInThisContext()));
}

/**
 * @param {string} name
 * @returns {unknown}
 */
function load(name) {
  if (!Object.hasOwn(chunks, name)) return require(name);
  if (!loaded.has(name)) {
    const own = { exports: {} };
    loaded.set(name, own);
    compile(name)(
      own.exports,
      load,
      own,
      __filename,
      __dirname,
      (/** @type {string} */ folder) => (compiledFolder = folder),
    );
  }
  return loaded.get(name)?.exports;
}

// Started, it is the command. Required, it is OpenClaw's plugin.
if (require.main === module) {
  process.once('exit', saveCompiled);
  load('./command.cjs');
} else module.exports = load('./plugin.cjs');
