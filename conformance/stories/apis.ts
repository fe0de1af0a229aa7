// How each vendor's API streams a tool call, or else the end of a turn.
import { listOf, tableOf, type Table } from '../../shared/base/table.ts';
import {
  anthropicReply,
  eventStream,
  geminiReply,
  messageTexts,
  type ToolCall,
} from '../../shared/runtimes/common/verify/data.ts';

export interface Api {
  readonly path: RegExp;
  promptIn(request: Table): string;
  /** What the model has received since its last reply. */
  newsIn(request: Table): string;
  /** Only the API that OpenClaw uses supports `words`. */
  reply(call: ToolCall | undefined, id: string, words?: string): string;
}

function since(messages: unknown, isOwn: (message: Table) => boolean): Table[] {
  const all = listOf(messages).map(tableOf);
  return all.slice(all.findLastIndex(isOwn) + 1);
}

export const chatCompletions: Api = {
  path: /\/chat\/completions/,
  promptIn: ({ messages }) => messageTexts(listOf(messages).slice(0, 1)).join('\n'),
  newsIn: ({ messages }) =>
    messageTexts(since(messages, ({ role }) => role === 'assistant').filter(({ role }) => role === 'tool')).join('\n'),
  reply(call, id, words = 'Done.') {
    const calls = call && [
      { index: 0, id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.arguments) } },
    ];
    const choices = [
      { delta: { role: 'assistant', ...(calls ? { tool_calls: calls } : { content: words }) }, finish_reason: null },
      { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
    ];
    return `${eventStream(choices.map((choice) => ({ id, object: 'chat.completion.chunk', model: 'mock', choices: [{ index: 0, ...choice }] })))}data: [DONE]\n\n`;
  },
};

export const anthropicMessages: Api = {
  path: /\/messages(?:\?|$)/,
  promptIn: ({ messages }) => JSON.stringify(messages),
  newsIn: ({ messages }) => JSON.stringify(since(messages, ({ role }) => role === 'assistant')),
  reply: anthropicReply,
};

export const openAiResponses: Api = {
  path: /\/responses/,
  promptIn: ({ input }) => JSON.stringify(input),
  newsIn: ({ input }) => JSON.stringify(since(input, ({ type }) => type === 'custom_tool_call')),
  reply: (call, id) =>
    eventStream([
      {
        type: 'response.output_item.done',
        item: call
          ? { type: 'custom_tool_call', call_id: id, name: call.name, input: call.arguments }
          : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
      },
      {
        type: 'response.completed',
        response: { id, usage: { input_tokens: 90, output_tokens: 10, total_tokens: 100 } },
      },
    ]),
};

export const geminiContents: Api = {
  path: /:streamGenerateContent/,
  promptIn: ({ systemInstruction }) => JSON.stringify(systemInstruction),
  newsIn: ({ contents }) => JSON.stringify(since(contents, ({ role }) => role === 'model')),
  reply: geminiReply,
};
