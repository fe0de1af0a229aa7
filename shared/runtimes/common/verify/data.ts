// What the model APIs send and expect.
import { listOf, tableOf, type Table } from '../../../base/table.ts';

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const eventStream = (events: readonly Table[]): string =>
  events
    .map(
      (event) => `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    )
    .join('');

export interface ToolCall {
  readonly name: string;
  /** A string for a tool that takes a script. */
  readonly arguments: Table | string;
}

/** A streamed reply that makes the tool call, or else ends the turn. */
export const anthropicReply = (call: ToolCall | undefined, id: string): string =>
  eventStream([
    { type: 'message_start', message: { id, role: 'assistant', model: 'mock', content: [], usage: {} } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call
        ? { type: 'input_json_delta', partial_json: JSON.stringify(call.arguments) }
        : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ]);

export function geminiReply(call: ToolCall | undefined): string {
  const part = call ? { functionCall: { name: call.name, args: call.arguments } } : { text: 'Done.' };
  return eventStream([{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]);
}

/** The texts of a message's content, which the APIs give as one string or as parts. */
export const textsOf = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : listOf(content).flatMap((part) => {
        const { text } = tableOf(part);
        return typeof text === 'string' ? [text] : [];
      });

/** `key` is the field in which each message has its content. */
export const messageTexts = (messages: unknown, key = 'content'): string[] =>
  listOf(messages).flatMap((message) => textsOf(tableOf(message)[key]));
