// The real OpenClaw, behind a mock model that makes whatever tool calls it is told to.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { z } from 'zod';
import { LOOPBACK } from '../../core/verify/mock.ts';

export interface ToolCall {
  readonly name: string;
  readonly arguments: Readonly<Record<string, string>>;
}

/** Gets the system prompt, yields each tool call, and is given its result. */
export type Script = (prompt: string) => Generator<ToolCall, void, string>;

const contentSchema = z.union([
  z.string(),
  z.array(z.object({ text: z.string().optional() })).transform((parts) => parts.map(({ text }) => text).join('\n')),
]);
const requestSchema = z.object({ messages: z.array(z.object({ role: z.string(), content: contentSchema.nullish() })) });

export class ScriptedAgent {
  #script: Script | undefined;
  #steps: ReturnType<Script> | undefined;
  #prompt = '';
  #turns = 0;

  constructor(
    private readonly command: readonly string[],
    private readonly env: Readonly<Record<string, string>>,
  ) {}

  async listen(port: number): Promise<http.Server> {
    const server = http.createServer((request, response) => {
      json(request).then(
        (body) =>
          response.writeHead(200, { 'content-type': 'text/event-stream' }).end(this.#answer(requestSchema.parse(body))),
        () => response.writeHead(404).end(),
      );
    });
    await once(server.listen(port, LOOPBACK), 'listening');
    return server;
  }

  #answer({ messages }: z.infer<typeof requestSchema>): string {
    if (!this.#steps) this.#prompt = messages[0]?.content ?? '';
    this.#steps ??= this.#script?.(this.#prompt);
    const call = this.#steps?.next(messages.findLast(({ role }) => role === 'tool')?.content ?? '').value;
    const id = `call_${this.#turns}_${messages.length}`;
    const delta = call
      ? {
          role: 'assistant',
          tool_calls: [
            {
              index: 0,
              id,
              type: 'function',
              function: { name: call.name, arguments: JSON.stringify(call.arguments) },
            },
          ],
        }
      : { role: 'assistant', content: 'Done.' };
    const choices = [
      { delta, finish_reason: null },
      { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
    ];
    const events = choices.map((choice) =>
      JSON.stringify({ id, object: 'chat.completion.chunk', model: 'mock', choices: [{ index: 0, ...choice }] }),
    );
    return [...events, '[DONE]'].map((event) => `data: ${event}\n\n`).join('');
  }

  /** One turn in the main session. Returns the system prompt that it started with. */
  async turn(script: Script = function* nothing() {}): Promise<string> {
    [this.#script, this.#steps] = [script, undefined];
    const [program = '', ...args] = this.command;
    await promisify(execFile)(
      program,
      [...args, 'agent', '--local', '--session-key', 'agent:main:main', '--message', `Turn ${++this.#turns}`],
      { env: this.env, timeout: 300_000 },
    );
    return this.#prompt;
  }
}
