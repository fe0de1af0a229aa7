// Puts the command's chunks into one file, of which only those that are used get compiled. An agent's machine needs a
// single file, and a hook cannot wait for Node to parse all of it: that alone takes longer than the hook may.
import fs from 'node:fs';
import zlib from 'node:zlib';

/** @typedef {{ fileName: string, code: string, imports: readonly string[] }} Chunk */

/** @param {string} code */
const toAsciiJson = (code) =>
  JSON.stringify(code).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {readonly Chunk[]} chunks */
export function pack(chunks) {
  // Every start reads the whole file, so all is compressed but what runs before the compiled code can be found.
  const quick = new Set(chunks.filter(({ fileName }) => fileName === 'command.cjs'));
  for (const { imports } of quick) for (const chunk of chunks) if (imports.includes(chunk.fileName)) quick.add(chunk);
  const entries = chunks.map((chunk) => {
    const text = quick.has(chunk) ? toAsciiJson(chunk.code) : zlib.brotliCompressSync(chunk.code).toString('base64');
    // Node skips a comment many times faster than it reads a string.
    return `${JSON.stringify(`./${chunk.fileName}`)}: () => {\n//${text}\n},\n`;
  });
  const loader = fs.readFileSync(new URL('loader.cjs', import.meta.url), 'utf8');
  return `#!/usr/bin/env node\n${loader.replace('const chunks = {};', () => `const chunks = {\n${entries.join('')}};`)}`;
}
