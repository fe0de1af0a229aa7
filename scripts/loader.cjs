// The template for dist/steward.cjs. pack.js inserts the chunks.
'use strict';
const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

/** @type {Record<string, () => void>} Each holds its code as a comment. */
const chunks = {};
/** @type {Map<string, { exports: unknown }>} */
const loaded = new Map();
/** @type {string | undefined} */
let cacheFile;
/** @type {Map<string, { code: Buffer, data: Buffer }>} What the last runs left, by chunk. */
const cached = new Map();
/** @type {Map<string, { code: string, script: vm.Script }>} */
const unsaved = new Map();

/** Runs at exit, when V8 has compiled the functions that were used. A command has dozens of chunks, so they share one file. */
function saveCodeCache() {
  // A failed run has compiled little of what the next run will need.
  if (!cacheFile || unsaved.size === 0 || process.exitCode === 1) return;
  try {
    for (const [name, { code, script }] of unsaved)
      cached.set(name, { code: Buffer.from(code), data: script.createCachedData() });
    const entries = [...cached].filter(([name]) => name in chunks);
    const index = JSON.stringify(entries.map(([name, { code, data }]) => [name, code.length, data.length]));
    const half = Buffer.concat([Buffer.from(`${index}\n`), ...entries.flatMap(([, { code, data }]) => [code, data])]);
    // Not recursive: previewing a workspace must not create Steward's state folder.
    if (!fs.existsSync(path.dirname(cacheFile))) fs.mkdirSync(path.dirname(cacheFile), { mode: 0o700 });
    fs.writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([half, half]));
    fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // Without the cache, the next start is only slower.
  }
}

/**
 * V8 checks only that the data comes from the same V8, and crashes if it is damaged. So the file contains everything
 * twice: comparing the halves is faster than loading a checksum library.
 * @param {string} file
 */
function enableCodeCache(file) {
  cacheFile = file;
  try {
    const both = fs.readFileSync(file);
    const half = both.subarray(0, both.length / 2);
    if (!half.equals(both.subarray(both.length / 2))) return;
    let at = half.indexOf('\n') + 1;
    /** @type {unknown} */
    const index = JSON.parse(half.toString('utf8', 0, at));
    for (const [name, code, data] of /** @type {[string, number, number][]} */ (index))
      cached.set(name, { code: half.subarray(at, (at += code)), data: half.subarray(at, (at += data)) });
  } catch {
    cached.clear();
  }
}

/** @param {string} text A JSON string, or else Brotli in base64. */
const unpackChunk = (text) =>
  String(
    text.startsWith('"') ? JSON.parse(text) : require('node:zlib').brotliDecompressSync(Buffer.from(text, 'base64')),
  );

/** @param {string} name It includes the hash of the chunk's code, so the cache is never stale. */
function compile(name) {
  const known = cached.get(name);
  const code = known?.code.toString() ?? unpackChunk(String(chunks[name]).split('\n')[1]?.slice('//'.length) ?? '');
  const wrapped = `(function (exports, require, module, __filename, __dirname, enableCodeCache) {${code}\n})`;
  const script = new vm.Script(wrapped, { filename: name, cachedData: known?.data });
  if (cacheFile && script.cachedDataRejected !== false) unsaved.set(name, { code, script });
  return /** @type {(...args: unknown[]) => void} */ (/** @type {unknown} */ (script.runInThisContext()));
}

/**
 * Each chunk copies the own properties of the modules that it imports, and Node's modules have hundreds. Some are also
 * slow to load, and many commands import them without calling them.
 * @param {string} name
 */
function requireLazily(name) {
  /** @type {Record<PropertyKey, unknown> | undefined} */
  let real;
  /** @type {ProxyHandler<object>} */
  const handler = {
    get: (_, key) =>
      key === '__esModule'
        ? undefined
        : (real ??= /** @type {NonNullable<typeof real>} */ (/** @type {unknown} */ (require(name))))[key],
  };
  return { __proto__: new Proxy({}, handler) };
}

/**
 * @param {string} name
 * @returns {unknown}
 */
function load(name) {
  if (/^node:(?:child_process|crypto|fs|os|path|zlib)$/.test(name)) return requireLazily(name);
  if (!Object.hasOwn(chunks, name)) return require(name);
  if (!loaded.has(name)) {
    const own = { exports: {} };
    loaded.set(name, own);
    compile(name)(own.exports, load, own, __filename, __dirname, enableCodeCache);
  }
  return loaded.get(name)?.exports;
}

// When it is run, this file is the command. When it is required, it is OpenClaw's plugin.
if (require.main === module) {
  process.once('exit', saveCodeCache);
  load('./command.cjs');
} else module.exports = load('./plugin.cjs');
