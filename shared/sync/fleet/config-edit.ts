import { isMap, isNode, isScalar, isSeq, visit, type Document } from 'yaml';
import { detectLineEndingOrCr, splitBom } from '../../base/text/lines.ts';
import { asArray } from '../../base/unknown-values.ts';
import { parseConfigDocument } from './config.ts';

/** Keeps the user's comments and key order. Creates any missing parents of `path` before it calls `edit`. */
function editDocument(source: string, path: readonly string[], edit: (document: Document) => void): string {
  const [bom, text] = splitBom(source);
  const { document } = parseConfigDocument(text);
  for (let depth = 1; depth < path.length; depth++) {
    const parent = document.getIn(path.slice(0, depth), true);
    if (!isMap(parent)) {
      const comments = isScalar(parent) ? { commentBefore: parent.commentBefore ?? parent.comment } : {};
      document.setIn(path.slice(0, depth), Object.assign(document.createNode({}), comments));
    } else if (parent.items.length === 0) parent.flow = false;
  }
  edit(document);
  // Without quotes, a no-break space at either end would be read as an ordinary space.
  visit(document, {
    Scalar(_, node) {
      if ((node.type ?? 'PLAIN') === 'PLAIN' && typeof node.value === 'string' && /^\s|\s$/m.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
  });
  const edited = document.toString({ lineWidth: 0 }).replace(/\r?\n/g, detectLineEndingOrCr(text));
  parseConfigDocument(edited);
  return bom + edited;
}

/** Sets one value. Undefined removes it. */
export const withSetting = (source: string, path: readonly string[], value: unknown): string =>
  editDocument(source, path, (document) => {
    if (value === undefined) document.deleteIn(path);
    else document.setIn(path, typeof value === 'object' || !document.hasIn(path) ? document.createNode(value) : value);
  });

/** Sets one list item. Undefined removes it, and an index past the end appends. `block` writes one field per line. */
export const withListItem = (
  source: string,
  path: readonly string[],
  index: number,
  value: object | undefined,
  style: 'line' | 'block' = 'line',
): string =>
  editDocument(source, path, (document) => {
    const existing = document.getIn(path, true);
    // If the list is an alias, another agent may share it, so edit a copy.
    const list = isSeq(existing) ? existing : document.createNode(asArray(isNode(existing) && existing.toJS(document)));
    if (!isSeq(list)) return;
    const old = list.items[index];
    const comments = isNode(old) ? { comment: old.comment, commentBefore: old.commentBefore } : {};
    if (list.items.length === 0) list.flow = false;
    const node = value && Object.assign(document.createNode(value, { flow: style === 'line' }), comments);
    if (node)
      visit(node, {
        Collection(key, inner) {
          if (key === 'value') inner.flow = true;
        },
      });
    list.items.splice(index, 1, ...(node ? [node] : []));
    if (list.items.length > 0 || list.anchor) document.setIn(path, list);
    else document.deleteIn(path);
  });
