// What the model APIs send and expect.
import { asArray, asRecord, type UnknownRecord } from '../../../base/unknown-values.ts';

export const formatJsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const formatEventStream = (events: readonly UnknownRecord[]): string =>
  events
    .map(
      (event) => `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    )
    .join('');

export interface MockToolCall {
  readonly name: string;
  /** A string for a tool that takes a script. */
  readonly arguments: UnknownRecord | string;
}

/** A streamed reply that makes the tool call, or else ends the turn. */
export const formatAnthropicReply = (call: MockToolCall | undefined, id: string): string =>
  formatEventStream([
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

export function formatGeminiReply(call: MockToolCall | undefined): string {
  const part = call ? { functionCall: { name: call.name, args: call.arguments } } : { text: 'Done.' };
  return formatEventStream([{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]);
}

/** The texts of a message's content, which the APIs give as one string or as parts. */
const getContentTexts = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : asArray(content).flatMap((part) => {
        const { text } = asRecord(part);
        return typeof text === 'string' ? [text] : [];
      });

/** `key` is the field in which each message has its content. */
export const getMessageTexts = (messages: unknown, key = 'content'): string[] =>
  asArray(messages).flatMap((message) => getContentTexts(asRecord(message)[key]));
