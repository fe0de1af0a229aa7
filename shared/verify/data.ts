// Reading configs and requests, whose shapes are other people's.

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const tableOf = (value: unknown): Table => (isTable(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const dig = (value: unknown, path: readonly (string | number)[]): unknown =>
  path.reduce((inner, key): unknown => (Array.isArray(inner) ? inner[Number(key)] : tableOf(inner)[key]), value);

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const eventStream = (events: readonly Table[]): string =>
  events
    .map(
      (event) => `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    )
    .join('');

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
