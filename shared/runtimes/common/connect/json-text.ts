// Edits JSON, JSON with comments and JSON5 by splicing the text, so that everything else stays byte for byte the same.
import {
  parse,
  type ArrayNode,
  type ElementNode,
  type MemberNode,
  type ObjectNode,
  type Token,
  type ValueNode,
} from '@humanwhocodes/momoa';
import { sure } from '../../../base/errors.ts';
import { usualEnding } from '../../../base/text/lines.ts';

export type JsonPath = readonly (string | number)[];

type Container = ObjectNode | ArrayNode;
type Child = MemberNode | ElementNode;
type Placed = Pick<Token, 'loc'>;

const start = ({ loc }: Placed): number => loc.start.offset;
const end = ({ loc }: Placed): number => loc.end.offset;
const isContainer = (node: ValueNode | undefined): node is Container =>
  node?.type === 'Object' || node?.type === 'Array';
const childrenOf = (node: Container): readonly Child[] => (node.type === 'Object' ? node.members : node.elements);

/** If two members have the same name, the last one counts. */
const childIn = (node: ValueNode | undefined, key: string | number): Child | undefined =>
  node?.type === 'Object'
    ? node.members.findLast(({ name }) => (name.type === 'String' ? name.value : name.name) === key)
    : node?.type === 'Array' && typeof key === 'number'
      ? node.elements[key]
      : undefined;

const nested = (path: JsonPath, value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

export class JsonText {
  readonly #root: ValueNode;
  readonly #tokens: readonly Token[];

  constructor(readonly text: string) {
    const { body, tokens = [] } = parse(text, { mode: 'json5', tokens: true });
    [this.#root, this.#tokens] = [body, tokens];
  }

  #at(path: JsonPath): ValueNode | undefined {
    return path.reduce<ValueNode | undefined>((node, key) => childIn(node, key)?.value, this.#root);
  }

  /** Whether the value is a list or table that contains nothing, not even a comment. */
  isEmpty(path: JsonPath): boolean {
    const node = this.#at(path);
    return isContainer(node) && this.text.slice(start(node) + 1, end(node) - 1).trim() === '';
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  get #step(): string {
    return /^[ \t]+(?=["'\w])/m.exec(this.text)?.[0] ?? '  ';
  }

  /** Without an indent, the value is written on one line. */
  #written(value: unknown, indent: string | undefined): string {
    return indent === undefined
      ? JSON.stringify(value)
      : JSON.stringify(value, null, this.#step).replaceAll('\n', usualEnding(this.text) + indent);
  }

  #spliced(...splices: readonly (readonly [from: number, to: number, text: string])[]): JsonText {
    return new JsonText(
      splices.reduceRight((text, [from, to, put]) => text.slice(0, from) + put + text.slice(to), this.text),
    );
  }

  #added(node: Container, key: string | number, value: unknown): JsonText {
    const last = childrenOf(node).at(-1);
    const outer = this.#indentAt(start(node));
    const isTall =
      this.text.slice(start(node), end(node)).includes('\n') ||
      (!last && (node === this.#root || this.text.trim().includes('\n')));
    const indent = !isTall
      ? undefined
      : last && this.#indentAt(start(last)) !== outer
        ? this.#indentAt(start(last))
        : outer + this.#step;
    const item = `${node.type === 'Object' ? `${JSON.stringify(key)}: ` : ''}${this.#written(value, indent)}`;
    const ending = usualEnding(this.text);
    const lead = indent === undefined ? (last ? ' ' : '') : ending + indent;

    // Insert after any comment on the last item. Add a trailing comma if that item has one.
    const inside = this.#tokens.filter(
      (token) => start(token) >= (last ? end(last) : start(node)) && end(token) < end(node),
    );
    const at = end(inside.at(-1) ?? sure(last));
    const hasComma = inside.some(({ type }) => type === 'Comma');
    const closing = isTall && !this.text.slice(at, end(node)).includes('\n') && !last ? ending + outer : '';
    return this.#spliced(...(last && !hasComma ? [[end(last), end(last), ','] as const] : []), [
      at,
      at,
      lead + item + (hasComma ? ',' : '') + closing,
    ]);
  }

  /** Creates missing parents. An index past the end of a list appends. Throws if a parent has the wrong type. */
  with(path: JsonPath, value: unknown): JsonText {
    let node = this.#root;
    for (const [depth, key] of path.entries()) {
      if (node.type === 'Null')
        return this.#spliced([start(node), end(node), this.#written(nested(path.slice(depth), value), undefined)]);
      if (!isContainer(node) || (node.type === 'Array') !== (typeof key === 'number'))
        throw new Error(
          `"${path.slice(0, depth).join('.') || 'its top'}" is not a ${typeof key === 'number' ? 'list' : 'set of settings'}`,
        );
      const child = childIn(node, key);
      if (!child) return this.#added(node, key, nested(path.slice(depth + 1), value));
      node = child.value;
    }
    const isTall = this.text.slice(start(node), end(node)).includes('\n');
    return this.#spliced([
      start(node),
      end(node),
      this.#written(value, isTall ? this.#indentAt(start(node)) : undefined),
    ]);
  }

  without(path: JsonPath): JsonText {
    const node = this.#at(path.slice(0, -1));
    const child = childIn(node, sure(path.at(-1)));
    if (!child || !isContainer(node)) return this;
    const isCode = ({ type }: Token): boolean => !type.endsWith('Comment');
    const before = this.#tokens.filter((token) => end(token) <= start(child));
    const [previous, comma] = [sure(before.at(-1)), sure(before.findLast(isCode))];
    const next = sure(this.#tokens.find((token) => start(token) >= end(child) && isCode(token)));
    // A line comment above the item must keep its line break, unless another line break follows.
    const keepsLine = previous.type === 'LineComment' && !/^,?[ \t]*\r?\n/.test(this.text.slice(end(child)));
    const own = [keepsLine ? start(child) : end(previous), end(child), ''] as const;

    const cut =
      next.type === 'Comma'
        ? this.#spliced(own, [start(next), end(next), ''])
        : this.#spliced(...(comma.type === 'Comma' ? [[start(comma), end(comma), ''] as const] : []), own);
    const left = sure(cut.#at(path.slice(0, -1)));
    return cut.isEmpty(path.slice(0, -1)) ? cut.#spliced([start(left) + 1, end(left) - 1, '']) : cut;
  }
}
