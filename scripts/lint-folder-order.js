// An oxlint plugin that checks every import against the order in folder-order.js.
import path from 'node:path';
import { FOLDER_ORDER } from './folder-order.js';

const ROOT = path.dirname(import.meta.dirname);
const LIST = 'scripts/folder-order.js';

/**
 * The folder that a file counts as part of, and that folder's position in the list.
 * @param {string} file
 * @returns {{ name: string, position: number }}
 */
function findFolder(file) {
  const parts = path.relative(ROOT, path.dirname(file)).split(path.sep);
  const name = parts.join('/');
  if (FOLDER_ORDER.includes(name)) return { name, position: FOLDER_ORDER.indexOf(name) };
  for (let depth = parts.length - 1; depth > 0; depth--) {
    const position = FOLDER_ORDER.indexOf([...parts.slice(0, depth), '*'].join('/'));
    if (position !== -1) return { name: parts.slice(0, depth + 1).join('/'), position };
  }
  return { name, position: -1 };
}

/** @typedef {{ source?: { value?: unknown } | null }} ImportNode */

/** @param {{ filename: string, report: (problem: { node: ImportNode, message: string }) => void }} context */
function create(context) {
  const own = findFolder(context.filename);
  /** @param {ImportNode} node */
  const check = (node) => {
    const source = node.source?.value;
    if (typeof source !== 'string' || !source.startsWith('.') || source.endsWith('/package.json')) return;
    const other = findFolder(path.resolve(path.dirname(context.filename), source));
    if (other.name === own.name || (other.position !== -1 && other.position < own.position)) return;
    context.report({ node, message: `${own.name} may not import from ${other.name}. See the order in ${LIST}.` });
  };
  if (own.position === -1)
    return {
      Program: (/** @type {ImportNode} */ node) => context.report({ node, message: `Add ${own.name} to ${LIST}.` }),
    };
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    TSImportType: check,
    ExportNamedDeclaration: check,
    ExportAllDeclaration: check,
  };
}

export default { meta: { name: 'steward' }, rules: { 'folder-order': { create } } };
