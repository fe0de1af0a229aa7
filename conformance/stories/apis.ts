// How each vendor's API streams a tool call, or else the end of a turn.
import { asArray, asRecord, type UnknownRecord } from '../../shared/base/unknown-values.ts';
import {
  formatAnthropicReply,
  formatEventStream,
  formatGeminiReply,
  getMessageTexts,
  type MockToolCall,
} from '../../shared/runtimes/common/verify/model-api.ts';

export interface MockModelApi {
  readonly path: RegExp;
  getPrompt(request: UnknownRecord): string;
  /** What the model has received since its last reply. */
  getNewMessages(request: UnknownRecord): string;
  /** Only the API that OpenClaw uses supports `words`. */
  reply(call: MockToolCall | undefined, id: string, words?: string): string;
}

function getMessagesAfterLast(messages: unknown, isOwn: (message: UnknownRecord) => boolean): UnknownRecord[] {
  const all = asArray(messages).map(asRecord);
  return all.slice(all.findLastIndex(isOwn) + 1);
}

export const chatCompletions: MockModelApi = {
  path: /\/chat\/completions/,
  getPrompt: ({ messages }) => getMessageTexts(asArray(messages).slice(0, 1)).join('\n'),
  getNewMessages: ({ messages }) =>
    getMessageTexts(
      getMessagesAfterLast(messages, ({ role }) => role === 'assistant').filter(({ role }) => role === 'tool'),
    ).join('\n'),
  reply(call, id, words = 'Done.') {
    const calls = call && [
      { index: 0, id, type: 'function', function: { name: call.name, arguments: JSON.stringify(call.arguments) } },
    ];
    const choices = [
      { delta: { role: 'assistant', ...(calls ? { tool_calls: calls } : { content: words }) }, finish_reason: null },
      { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
    ];
    return `${formatEventStream(choices.map((choice) => ({ id, object: 'chat.completion.chunk', model: 'mock', choices: [{ index: 0, ...choice }] })))}data: [DONE]\n\n`;
  },
};

export const anthropicMessages: MockModelApi = {
  path: /\/messages(?:\?|$)/,
  getPrompt: ({ messages }) => JSON.stringify(messages),
  getNewMessages: ({ messages }) => JSON.stringify(getMessagesAfterLast(messages, ({ role }) => role === 'assistant')),
  reply: formatAnthropicReply,
};

export const openAiResponses: MockModelApi = {
  path: /\/responses/,
  getPrompt: ({ input }) => JSON.stringify(input),
  getNewMessages: ({ input }) => JSON.stringify(getMessagesAfterLast(input, ({ type }) => type === 'custom_tool_call')),
  reply: (call, id) =>
    formatEventStream([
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

export const geminiContents: MockModelApi = {
  path: /:streamGenerateContent/,
  getPrompt: ({ systemInstruction }) => JSON.stringify(systemInstruction),
  getNewMessages: ({ contents }) => JSON.stringify(getMessagesAfterLast(contents, ({ role }) => role === 'model')),
  reply: formatGeminiReply,
};
