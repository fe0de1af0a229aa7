// Puts the command's chunks into one file, of which only those that are used get compiled. An agent's machine needs a
// single file, and a hook cannot wait for Node to parse all of it: that alone takes longer than the hook may.
import fs from 'node:fs';
import zlib from 'node:zlib';

/** Every start reads the whole file, so a chunk past this size is compressed. None that a hook needs is. */
const LARGE = 155_000;

/** @param {string} code */
const asAscii = (code) =>
  JSON.stringify(code).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Node skips a comment many times faster than it reads a string.
 * @param {string} code
 */
const packed = (code) =>
  `() => {\n//${code.length > LARGE ? zlib.brotliCompressSync(code).toString('base64') : asAscii(code)}\n}`;

/** @param {readonly { fileName: string, code: string }[]} chunks */
export function pack(chunks) {
  const entries = chunks.map(({ fileName, code }) => `${JSON.stringify(`./${fileName}`)}: ${packed(code)},\n`);
  const loader = fs.readFileSync(new URL('loader.cjs', import.meta.url), 'utf8');
  return `#!/usr/bin/env node\n${loader.replace('const chunks = {};', () => `const chunks = {\n${entries.join('')}};`)}`;
}
