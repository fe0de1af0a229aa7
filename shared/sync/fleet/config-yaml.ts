// Parses steward.yaml as YAML, with limits on the cost of parsing, and a line number in each error.
import { Composer, CST, isCollection, isMap, isNode, isScalar, isSeq, Lexer, Parser, visit, type Document } from 'yaml';
import { assertDefined, getErrorMessage, StewardError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { CONFIG_FILE } from '../../base/paths/fleet-layout.ts';
import { formatNumber } from '../../base/text/format.ts';
import { getLineNumber, splitBom } from '../../base/text/lines.ts';

const createLineError = (settingsLine: number, cause: string): StewardError =>
  StewardError.from({
    kind: 'invalid',
    message: `${CONFIG_FILE}, line ${settingsLine}: ${cause}`,
    next: `Fix that line of ${CONFIG_FILE} and try again. Nothing was changed.`,
    settingsLine,
  });

/** The offset of the deepest key of `path` that exists in the document. */
export function findKeyOffset(document: Document, path: readonly PropertyKey[]): number {
  for (let depth = path.length; depth > 0; depth--) {
    const parent = depth === 1 ? document.contents : document.getIn(path.slice(0, depth - 1), true);
    const key = isMap(parent)
      ? parent.items.find((item) => isScalar(item.key) && String(item.key.value) === path[depth - 1])?.key
      : isSeq(parent)
        ? parent.items[Number(path[depth - 1])]
        : undefined;
    if (isNode(key) && key.range) return key.range[0];
  }
  return 0;
}

const UNUSUAL_SPACE = /[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g;
/** Matches a line's indentation, dashes, key and colon, and its trailing space. */
const YAML_SYNTAX = /^[^\S\n]*(?:-[^\S\n]+)*(?:[\w./@*-]+[^\S\n]*:[^\S\n]*)?|(?<![^\S\n])[^\S\n]+$/gm;

/**
 * Replaces line endings and spaces that YAML does not recognise. Text pasted from a web page has no-break spaces, which
 * YAML would read as part of a key. Offsets do not change.
 */
export function normalizeYaml(source: string): string {
  if (source.includes('\0'))
    throw StewardError.from({
      kind: 'invalid',
      message: `${CONFIG_FILE} is saved as UTF-16, or is not a text file. Windows PowerShell’s > and Notepad’s "Unicode" write UTF-16.`,
      next: 'Save it as UTF-8 and try again. Nothing was changed.',
      settingsLine: 1,
    });
  const text = source.replace(/\r(?!\n)/g, '\n');
  return text.search(UNUSUAL_SPACE) === -1
    ? text
    : text.replace(YAML_SYNTAX, (part) => part.replace(UNUSUAL_SPACE, ' '));
}

/** An error for the line at an offset. It also names any invisible character on that line, as the likely cause. */
export function createOffsetError(text: string, offset: number, cause: string): StewardError {
  const line = getLineNumber(text, offset);
  const hidden = /[^\S \t\r\n]|\p{Cf}/u.exec(splitBom(text)[1].split('\n')[line - 1] ?? '')?.[0].codePointAt(0);
  if (hidden === undefined) return createLineError(line, cause);
  const code = `U+${hidden.toString(16).toUpperCase().padStart(4, '0')}`;
  return createLineError(
    line,
    `${cause} That line has a no-break space or an invisible character (${code}). Retype the line.`,
  );
}

/** The parser recurses once per level. Real settings are less than a quarter as deep. */
const MAX_DEPTH = 40;

/** Rejects input that would be too expensive to parse, before the parser reaches it. */
export function parseYamlDocument(text: string): Document {
  if (text.length > LIMITS.configCharacters)
    throw new StewardError(
      'limit',
      `${CONFIG_FILE} has more than ${formatNumber(LIMITS.configCharacters)} characters.`,
      'Remove what is no longer needed, or split the fleet. Nothing was changed.',
    );
  const errorAt = (offset: number, cause: string): StewardError => createOffsetError(text, offset, cause);
  const fence = text.search(/^\ufeff?```/m);
  if (fence !== -1) throw errorAt(fence, 'this is a markdown fence, not a setting. Remove it.');
  const [parser, tokens] = [new Parser(), [] as CST.Token[]];
  let aliases = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') throw errorAt(token.offset, `${token.message}.`);
      tokens.push(token);
    }
    if (parser.stack.length > MAX_DEPTH)
      throw errorAt(parser.offset, `this is nested more than ${MAX_DEPTH} levels deep.`);
    if (CST.tokenType(lexeme) === 'alias' && ++aliases > LIMITS.configAliases)
      throw errorAt(
        parser.offset,
        `the file can have at most ${LIMITS.configAliases} aliases. Replace some with their values.`,
      );
  }

  // The library's check for duplicate keys takes quadratic time, so it is done below instead.
  const [first, second] = new Composer({ uniqueKeys: false }).compose([...tokens, ...parser.end()], true, text.length);
  const document = assertDefined(first);
  const [error] = document.errors;
  if (error) throw errorAt(error.pos[0], `${error.message}.`);
  if (second) throw errorAt(second.range[0], 'a second document starts here. Remove the "---".');
  visit(document, {
    Map(_, { items }) {
      const names = new Set<unknown>();
      for (const { key } of items) {
        if (isCollection(key)) throw errorAt(key.range?.[0] ?? 0, 'the name of a setting must be plain text.');
        if (!isScalar(key)) continue;
        if (names.has(key.value)) throw errorAt(key.range?.[0] ?? 0, 'this name appears twice. Remove one.');
        names.add(key.value);
      }
    },
  });
  return document;
}

/** Converts a document to plain values. `text` is its source, for the line numbers in errors. */
export function toPlainValue(document: Document, text: string): unknown {
  try {
    return document.toJS();
  } catch (cause) {
    const errorAt = (offset: number, reason: string): StewardError =>
      createLineError(getLineNumber(text, Math.max(0, offset)), reason);
    if (getErrorMessage(cause).includes('Excessive alias count'))
      throw errorAt(
        text.search(/\*\w/),
        'aliases repeat one value 100 times or more. Replace some with the value itself.',
      );
    const alias = /: (\S+)$/.exec(getErrorMessage(cause))?.[1] ?? '';
    throw errorAt(text.indexOf(`*${alias}`), 'a value that starts with * must be in quotes.');
  }
}
