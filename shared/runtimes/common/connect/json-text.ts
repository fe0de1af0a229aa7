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
import { assertDefined } from '../../../base/errors.ts';
import { detectLineEnding } from '../../../base/text/lines.ts';

export type JsonPath = readonly (string | number)[];

type Container = ObjectNode | ArrayNode;
type Child = MemberNode | ElementNode;
type Located = Pick<Token, 'loc'>;

const getStart = ({ loc }: Located): number => loc.start.offset;
const getEnd = ({ loc }: Located): number => loc.end.offset;
const getSpan = (node: Located): [from: number, to: number] => [getStart(node), getEnd(node)];
const isContainer = (node: ValueNode | undefined): node is Container =>
  node?.type === 'Object' || node?.type === 'Array';
const getChildren = (node: Container): readonly Child[] => (node.type === 'Object' ? node.members : node.elements);

/** If two members have the same name, the last one counts. */
const findChild = (node: ValueNode | undefined, key: string | number): Child | undefined =>
  node?.type === 'Object'
    ? node.members.findLast(({ name }) => (name.type === 'String' ? name.value : name.name) === key)
    : node?.type === 'Array' && typeof key === 'number'
      ? node.elements[key]
      : undefined;

const nestValue = (path: JsonPath, value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

export class JsonText {
  readonly #root: ValueNode;
  readonly #tokens: readonly Token[];

  constructor(readonly text: string) {
    const { body, tokens = [] } = parse(text, { mode: 'json5', tokens: true });
    [this.#root, this.#tokens] = [body, tokens];
  }

  #findNode(path: JsonPath): ValueNode | undefined {
    return path.reduce<ValueNode | undefined>((node, key) => findChild(node, key)?.value, this.#root);
  }

  /** Whether the value is a list or table that contains nothing, not even a comment. */
  isEmpty(path: JsonPath): boolean {
    const node = this.#findNode(path);
    return isContainer(node) && this.text.slice(getStart(node) + 1, getEnd(node) - 1).trim() === '';
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  get #indentStep(): string {
    return /^[ \t]+(?=["'\w])/m.exec(this.text)?.[0] ?? '  ';
  }

  /** Without an indent, the value is written on one line. */
  #formatValue(value: unknown, indent: string | undefined): string {
    return indent === undefined
      ? JSON.stringify(value)
      : JSON.stringify(value, null, this.#indentStep).replaceAll('\n', detectLineEnding(this.text) + indent);
  }

  #splice(...splices: readonly (readonly [from: number, to: number, text: string])[]): JsonText {
    return new JsonText(
      splices.reduceRight((text, [from, to, insert]) => text.slice(0, from) + insert + text.slice(to), this.text),
    );
  }

  #addChild(node: Container, key: string | number, value: unknown): JsonText {
    const last = getChildren(node).at(-1);
    const outer = this.#indentAt(getStart(node));
    const isMultiline =
      this.text.slice(...getSpan(node)).includes('\n') ||
      (!last && (node === this.#root || this.text.trim().includes('\n')));
    const indent = !isMultiline
      ? undefined
      : last && this.#indentAt(getStart(last)) !== outer
        ? this.#indentAt(getStart(last))
        : outer + this.#indentStep;
    const item = `${node.type === 'Object' ? `${JSON.stringify(key)}: ` : ''}${this.#formatValue(value, indent)}`;
    const ending = detectLineEnding(this.text);
    const lead = indent === undefined ? (last ? ' ' : '') : ending + indent;

    // Insert after any comment on the last item. Add a trailing comma if that item has one.
    const trailingTokens = this.#tokens.filter(
      (token) => getStart(token) >= (last ? getEnd(last) : getStart(node)) && getEnd(token) < getEnd(node),
    );
    const at = getEnd(trailingTokens.at(-1) ?? assertDefined(last));
    const hasComma = trailingTokens.some(({ type }) => type === 'Comma');
    const closing = isMultiline && !this.text.slice(at, getEnd(node)).includes('\n') && !last ? ending + outer : '';
    return this.#splice(...(last && !hasComma ? [[getEnd(last), getEnd(last), ','] as const] : []), [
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
        return this.#splice([...getSpan(node), this.#formatValue(nestValue(path.slice(depth), value), undefined)]);
      if (!isContainer(node) || (node.type === 'Array') !== (typeof key === 'number'))
        throw new Error(
          `"${path.slice(0, depth).join('.') || 'the top level'}" is not ${typeof key === 'number' ? 'a list' : 'an object'}`,
        );
      const child = findChild(node, key);
      if (!child) return this.#addChild(node, key, nestValue(path.slice(depth + 1), value));
      node = child.value;
    }
    const isMultiline = this.text.slice(...getSpan(node)).includes('\n');
    return this.#splice([
      ...getSpan(node),
      this.#formatValue(value, isMultiline ? this.#indentAt(getStart(node)) : undefined),
    ]);
  }

  without(path: JsonPath): JsonText {
    const node = this.#findNode(path.slice(0, -1));
    const child = findChild(node, assertDefined(path.at(-1)));
    if (!child || !isContainer(node)) return this;
    const isCode = ({ type }: Token): boolean => !type.endsWith('Comment');
    const before = this.#tokens.filter((token) => getEnd(token) <= getStart(child));
    const [previous, comma] = [assertDefined(before.at(-1)), assertDefined(before.findLast(isCode))];
    const next = assertDefined(this.#tokens.find((token) => getStart(token) >= getEnd(child) && isCode(token)));
    // A line comment above the item must keep its line break, unless another line break follows.
    const keepsLine = previous.type === 'LineComment' && !/^,?[ \t]*\r?\n/.test(this.text.slice(getEnd(child)));
    const childSplice = [keepsLine ? getStart(child) : getEnd(previous), getEnd(child), ''] as const;

    const edited =
      next.type === 'Comma'
        ? this.#splice(childSplice, [...getSpan(next), ''])
        : this.#splice(...(comma.type === 'Comma' ? [[...getSpan(comma), ''] as const] : []), childSplice);
    const parent = assertDefined(edited.#findNode(path.slice(0, -1)));
    return edited.isEmpty(path.slice(0, -1)) ? edited.#splice([getStart(parent) + 1, getEnd(parent) - 1, '']) : edited;
  }
}
