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
let cacheFile;
/** @type {Map<string, { code: Buffer, data: Buffer }>} What the last runs left, by chunk. */
const cached = new Map();
/** @type {Map<string, { code: string, script: vm.Script }>} */
const unsaved = new Map();

/** At the end, by when V8 has compiled the functions that were used. It is one file, since a command has dozens of chunks. */
function saveCodeCache() {
  // A run that failed has compiled little of what the next will need.
  if (!cacheFile || unsaved.size === 0 || process.exitCode === 1) return;
  try {
    for (const [name, { code, script }] of unsaved)
      cached.set(name, { code: Buffer.from(code), data: script.createCachedData() });
    const entries = [...cached].filter(([name]) => name in chunks);
    const index = JSON.stringify(entries.map(([name, { code, data }]) => [name, code.length, data.length]));
    const half = Buffer.concat([Buffer.from(`${index}\n`), ...entries.flatMap(([, { code, data }]) => [code, data])]);
    // Not Steward's own folder, which looking at a workspace must not make.
    if (!fs.existsSync(path.dirname(cacheFile))) fs.mkdirSync(path.dirname(cacheFile), { mode: 0o700 });
    fs.writeFileSync(`${cacheFile}.${process.pid}`, Buffer.concat([half, half]));
    fs.renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // The next start is only slower for it.
  }
}

/**
 * V8 checks only that it made the data itself, and crashes on any that is damaged. So the file holds all twice:
 * comparing the halves costs less than loading a checksum would.
 * @param {string} file
 */
function useCodeCache(file) {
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

/** @param {string} name A chunk's name holds the hash of its code. */
function compile(name) {
  const known = cached.get(name);
  const code = known?.code.toString() ?? unpackChunk(String(chunks[name]).split('\n')[1]?.slice('//'.length) ?? '');
  const wrapped = `(function (exports, require, module, __filename, __dirname, useCodeCache) {${code}\n})`;
  const script = new vm.Script(wrapped, { filename: name, cachedData: known?.data });
  if (cacheFile && script.cachedDataRejected !== false) unsaved.set(name, { code, script });
  return /** @type {(...args: unknown[]) => void} */ (/** @type {unknown} */ (script.runInThisContext()));
}

/**
 * Each chunk copies the own properties of a module that it imports, and Node's have hundreds. Some are also slow to load,
 * and imported by many commands that never call them.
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
    compile(name)(own.exports, load, own, __filename, __dirname, useCodeCache);
  }
  return loaded.get(name)?.exports;
}

// Started, it is the command. Required, it is OpenClaw's plugin.
if (require.main === module) {
  process.once('exit', saveCodeCache);
  load('./command.cjs');
} else module.exports = load('./plugin.cjs');
