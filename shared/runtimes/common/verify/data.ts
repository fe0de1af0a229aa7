// What the model APIs send and expect.
import { listOf, tableOf, type Table } from '../../../base/table.ts';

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
