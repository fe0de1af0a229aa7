// A real runtime, behind a mock model that makes whatever tool calls it is told to.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { LOOPBACK } from '../../core/verify/mock.ts';
import { tableOf, type Table } from '../../shared/verify/data.ts';
import type { ToolCall } from './apis.ts';
import type { Setup } from './setups.ts';

/** Gets the system prompt, yields each tool call, and is given what it is told of that. */
export type Script = (prompt: string) => Generator<ToolCall, void, string>;

export class ScriptedAgent {
  #script: Script | undefined;
  #steps: ReturnType<Script> | undefined;
  #prompt = '';
  #replies = 0;

  constructor(
    private readonly setup: Setup,
    private readonly command: readonly string[],
    private readonly options: { readonly cwd: string; readonly env: Readonly<Record<string, string>> },
  ) {}

  async listen(port: number): Promise<http.Server> {
    const server = http.createServer((request, response) => {
      const refuse = (): unknown => response.writeHead(404).end();
      json(request).then((body) => {
        if (!this.setup.api.path.test(request.url ?? '')) return refuse();
        return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(this.#answer(tableOf(body)));
      }, refuse);
    });
    await once(server.listen(port, LOOPBACK), 'listening');
    return server;
  }

  #answer(request: Table): string {
    const { api } = this.setup;
    if (!this.#steps) this.#prompt = api.promptIn(request);
    this.#steps ??= this.#script?.(this.#prompt);
    return api.reply(this.#steps?.next(api.newsIn(request)).value ?? undefined, `call${++this.#replies}`);
  }

  /** Returns the system prompt that the turn started with. `session` is the end of an OpenClaw session's key. */
  async turn(script: Script = function* nothing() {}, session = 'main'): Promise<string> {
    [this.#script, this.#steps] = [script, undefined];
    const [program = '', ...args] = [...this.command, ...this.setup.args(`Turn ${this.#replies}`, session)];
    const running = promisify(execFile)(program, args, { ...this.options, timeout: 300_000 });
    running.child.stdin?.end();
    await running;
    return this.#prompt;
  }
}
