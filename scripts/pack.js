// Puts the command's chunks into one file, of which only those that are used get compiled. An agent's machine needs a
// single file, and a hook cannot wait for Node to parse all of it: that alone takes longer than the hook may.

/**
 * Node skips a comment many times faster than it reads a string, and decodes ASCII fastest.
 * @param {string} code
 */
const packed = (code) =>
  `() => {\n//${JSON.stringify(code).replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n}`;

/**
 * @param {readonly { fileName: string, code: string }[]} chunks
 * @param {string} main what runs when the file is started
 * @param {string} library what it exports when it is required
 */
export const pack = (chunks, main, library) => `#!/usr/bin/env node
'use strict';
const chunks = {
${chunks.map(({ fileName, code }) => `${JSON.stringify(`./${fileName}`)}: ${packed(code)}`).join(',\n')}
};
const loaded = {};
function load(name) {
  if (!Object.hasOwn(chunks, name)) return require(name);
  if (loaded[name]) return loaded[name].exports;
  const own = (loaded[name] = { exports: {} });
  const source = chunks[name].toString();
  const code = JSON.parse(source.slice(source.indexOf('"'), source.lastIndexOf('"') + 1));
  const names = ['exports', 'require', 'module', '__filename', '__dirname'];
  require('node:vm').compileFunction(code, names, { filename: name })(own.exports, load, own, __filename, __dirname);
  return own.exports;
}
module.exports = load(require.main === module ? './${main}' : './${library}');
`;
