// A real runtime with a mock model, which makes the tool calls that a script gives it.
import assert from 'node:assert/strict';
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { LOOPBACK } from '../../core/host/verify/mock.ts';
import { asRecord, type UnknownRecord } from '../../shared/base/unknown-values.ts';
import type { MockToolCall } from '../../shared/runtimes/common/verify/model-api.ts';
import type { StorySetup } from './setups.ts';

/** Gets the system prompt, yields each tool call, and receives its result. It may return the model's final message. */
export type AgentScript = (prompt: string) => Generator<MockToolCall, string | void, string>;

export class ScriptedAgent {
  #script: AgentScript | undefined;
  #steps: ReturnType<AgentScript> | undefined;
  #replies = 0;
  #hasGateway = false;
  /** The system prompt that the last turn started with. */
  prompt = '';
  /** The whole of the last request. */
  lastRequest = '';
  /** The script for turns that something else starts. */
  backgroundScript: AgentScript | undefined;

  constructor(
    private readonly setup: StorySetup,
    private readonly command: readonly string[],
    private readonly options: { readonly cwd: string; readonly env: Readonly<Record<string, string>> },
  ) {}

  async listen(port: number): Promise<http.Server> {
    const server = http.createServer((request, response) => {
      const refuse = (): unknown => response.writeHead(404).end();
      json(request).then((body) => {
        if (!this.setup.api.path.test(request.url ?? '')) return refuse();
        return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(this.#answer(asRecord(body)));
      }, refuse);
    });
    await once(server.listen(port, LOOPBACK), 'listening');
    return server;
  }

  #answer(request: UnknownRecord): string {
    const { api } = this.setup;
    this.lastRequest = JSON.stringify(request);
    if (!this.#steps) this.prompt = api.getPrompt(request);
    this.#steps ??= (this.backgroundScript ?? this.#script)?.(this.prompt);
    const step = this.#steps?.next(api.getNewMessages(request));
    if (this.backgroundScript && step?.done) this.#steps = undefined;
    return api.reply(
      step?.done ? undefined : step?.value,
      `call${++this.#replies}`,
      step?.done ? (step.value ?? undefined) : undefined,
    );
  }

  /** Starts OpenClaw's long-running gateway. Later turns go through it. */
  async startGateway(): Promise<ChildProcess> {
    const [program, ...args] = [...this.command, 'gateway', 'run'];
    const gateway = spawn(program, args, { ...this.options, stdio: ['ignore', 'pipe', 'pipe'] });
    let log = '';
    await new Promise((ready, failed) => {
      for (const stream of [gateway.stdout, gateway.stderr])
        stream.on(
          'data',
          (text) => /gateway\] (?:ready|listening on ws)/.test((log += String(text))) && ready(undefined),
        );
      gateway.on('exit', () => failed(new Error(`The gateway ended.${log}`)));
    });
    this.#hasGateway = true;
    return gateway;
  }

  /** Returns the system prompt that the turn started with. `session` is the end of an OpenClaw session's key. */
  async turn(script: AgentScript = function* nothing() {}, session = 'main'): Promise<string> {
    [this.#script, this.#steps] = [script, undefined];
    await this.run(
      this.setup.args(`Turn ${this.#replies}`, session).filter((arg) => !this.#hasGateway || arg !== '--local'),
    );
    return this.prompt;
  }

  async run(own: readonly string[]): Promise<void> {
    const [program = '', ...args] = [...this.command, ...own];
    const running = promisify(execFile)(program, args, { ...this.options, timeout: 300_000 });
    running.child.stdin?.end();
    const { stderr } = await running;
    // If its gateway is slow to answer, OpenClaw runs the turn in a new process, which reads every file again.
    assert.doesNotMatch(
      stderr,
      /falling back to embedded|EMBEDDED FALLBACK/,
      'The turn did not go through the gateway.',
    );
  }

  /** Makes the calls in one turn, and returns the result that the model received for each. */
  async callTools(...calls: MockToolCall[]): Promise<string[]> {
    const received: string[] = [];
    await this.turn(function* trying() {
      for (const call of calls) received.push(yield call);
    });
    assert.equal(received.length, calls.length);
    return received;
  }
}
