// Reading configs and requests, whose shapes are other people's.
import JSON5 from 'json5';
import type { Tree } from '../boot/host.ts';
import { asDecoded } from '../text/raw-bytes.ts';

export type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const tableOf = (value: unknown): Table => (isTable(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The keys to keep. A function keeps its key, with the value that it returns. */
export interface Shape {
  readonly [key: string]: true | Shape | ((value: unknown) => unknown);
}

/** Only what is listed is kept, so that a setting that Steward has never heard of stays behind. */
export function keepOnly(value: unknown, shape: Shape): Table {
  const table = tableOf(value);
  return Object.fromEntries(
    Object.entries(shape)
      .filter(([key]) => table[key] !== undefined)
      .map(([key, rule]) => {
        if (rule === true) return [key, table[key]];
        return [key, typeof rule === 'function' ? rule(table[key]) : keepOnly(table[key], rule)];
      }),
  );
}

/** Undefined for a config that is missing or does not parse, which the profile's survey reports. */
export function parsedAt(tree: Tree, path: string, parse: (text: string) => unknown = JSON5.parse): Table | undefined {
  const text = tree.read(path);
  try {
    return text === undefined ? undefined : tableOf(parse(asDecoded(text)));
  } catch {
    return undefined;
  }
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** The texts of a message's content, which the APIs give as one string or as parts. */
export const textsOf = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : listOf(content).flatMap((part) => {
        const { text } = tableOf(part);
        return typeof text === 'string' ? [text] : [];
      });

/** The texts of a list of messages, each of which holds its content under `key`. */
export const messageTexts = (messages: unknown, key = 'content'): string[] =>
  listOf(messages).flatMap((message) => textsOf(tableOf(message)[key]));
