// Packs the command's chunks into one file, in which only the chunks that are used get compiled. An agent's machine
// needs a single file, but parsing all of it would take longer than the hook may run.
import fs from 'node:fs';
import zlib from 'node:zlib';

/** @typedef {{ fileName: string, code: string, imports: readonly string[] }} Chunk */

/** @param {string} code */
const toAsciiJson = (code) =>
  JSON.stringify(code).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** @param {readonly Chunk[]} chunks */
export function pack(chunks) {
  // Every start reads the whole file, so chunks are compressed, except those that run before the code cache is opened.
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
