// Finds which of many known statements a text makes again, perhaps with words added.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { weighTokens, type Token } from './statement.ts';

interface Statement<Value> {
  readonly tokens: readonly Token[];
  readonly value: Value;
}

interface IndexedStatement<Value> extends Statement<Value> {
  readonly weight: number;
  /** The position of its rarest token, from which a match is tried. */
  readonly anchor: number;
}

/** A statement is filed under its rarest tokens, one for each level. A text visits only the branches whose tokens it has. */
interface Branch<Value> {
  readonly children: Map<string, Branch<Value>>;
  readonly statements: IndexedStatement<Value>[];
}
const INDEX_DEPTH = 4;

/** In words. A shorter statement must be nearly the whole text, since many texts have its words by chance. */
const MIN_WEIGHT_IN_TEXT = 2.5;
/** A shorter one must be most of its clause. */
const MIN_WEIGHT_IN_CLAUSE = 5;
const MAX_EXTRA_IN_CLAUSE = 3.5;
/** A negation that is further away than this many tokens is about something else. */
const CLAUSE_REACH = 12;

/** How many words may be added between a statement's own. Two can reverse a short one: "likes coffee over tea". */
const getAllowance = (weight: number): number => (weight < MIN_WEIGHT_IN_CLAUSE ? 1.5 : Math.max(2.5, weight / 4));

/** Follows the statement from its anchor in one direction. Returns where it ends in the text, and the weight skipped. */
function followStatement(
  { tokens, anchor, weight }: IndexedStatement<unknown>,
  text: readonly Token[],
  start: number,
  step: 1 | -1,
): { end: number; skipped: number } | undefined {
  let [end, skipped] = [start, 0];
  for (let next = anchor + step; tokens[next];) {
    const token = text[(end += step)];
    if (token?.text === tokens[next]?.text) next += step;
    else if (!token || token.isNegation || (skipped += token.weight) > getAllowance(weight)) return undefined;
  }
  return { end, skipped };
}

function isMadeAt(statement: IndexedStatement<unknown>, text: readonly Token[], start: number): boolean {
  const { weight } = statement;
  const left = followStatement(statement, text, start, -1);
  const right = left && followStatement(statement, text, start, 1);
  if (!left || !right || left.skipped + right.skipped > getAllowance(weight)) return false;

  const before = text.slice(Math.max(0, left.end - CLAUSE_REACH), left.end);
  const after = text.slice(right.end + 1, right.end + 1 + CLAUSE_REACH);
  const restOfClause = [
    ...before.filter(({ clause }) => clause === text[left.end]?.clause),
    ...after.filter(({ clause }) => clause === text[right.end]?.clause),
  ];
  if (restOfClause.some(({ isNegation }) => isNegation)) return false;
  if (weight >= MIN_WEIGHT_IN_CLAUSE) return true;
  if (weight >= MIN_WEIGHT_IN_TEXT) return weighTokens(restOfClause) <= MAX_EXTRA_IN_CLAUSE;
  return weighTokens([...before, ...after]) + left.skipped + right.skipped <= Math.max(0, weight - 1) * 1.5;
}

export class StatementIndex<Value> {
  readonly #root: Branch<Value> = { children: new Map(), statements: [] };

  constructor(statements: readonly Statement<Value>[]) {
    const counts = new Map<string, number>();
    for (const { tokens } of statements) for (const { text } of tokens) counts.set(text, (counts.get(text) ?? 0) + 1);
    const byRarity = (a: string, b: string): number => (counts.get(a) ?? 0) - (counts.get(b) ?? 0);

    for (const { tokens, value } of statements.filter((each) => each.tokens.length > 0)) {
      const texts = tokens.map(({ text }) => text);
      const path = [...new Set(texts)].toSorted(byRarity).slice(0, INDEX_DEPTH);
      let branch = this.#root;
      for (const text of path) {
        const child = branch.children.get(text) ?? { children: new Map(), statements: [] };
        branch.children.set(text, child);
        branch = child;
      }
      branch.statements.push({ tokens, value, weight: weighTokens(tokens), anchor: texts.indexOf(path[0] ?? '') });
    }
  }

  /** The values of the statements that the text makes. It has to have all their words, in order, and not deny them. */
  find(text: readonly Token[]): Value[] {
    const positions = groupBy(text.keys(), (at) => assertDefined(text[at]).text);
    const listCandidates = ({ children, statements }: Branch<Value>): IndexedStatement<Value>[] => {
      const keys = [...(children.size < positions.size ? children : positions).keys()];
      const visited = keys.flatMap((key) => (positions.has(key) ? (children.get(key) ?? []) : []));
      return [...statements, ...visited.flatMap(listCandidates)];
    };
    return listCandidates(this.#root)
      .filter((each) => positions.get(each.tokens[each.anchor]?.text ?? '')?.some((at) => isMadeAt(each, text, at)))
      .map(({ value }) => value);
  }
}
