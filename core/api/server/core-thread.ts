import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { toProblem } from '../../../shared/base/errors.ts';
import type { LocalSystem } from '../../platform/context.ts';

// Inputs and replies are passed as JSON text, so that the main thread never parses or builds a large value.
export interface WorkerCall {
  readonly id: number;
  readonly name: string;
  readonly json: string;
}
export interface WorkerAnswer {
  readonly failed: boolean;
  readonly json: string;
}
export type WorkerMessage = (WorkerAnswer & { readonly id: number }) | { readonly progress: string };

/** Manages the worker thread. If the worker dies, its pending calls fail, and the next call starts a new one. */
export class CoreThread {
  #worker: Worker | undefined;
  #lastId = 0;
  readonly #waiting = new Map<number, (answer: WorkerAnswer) => void>();

  constructor(
    private readonly workerFile: string,
    private readonly system: LocalSystem,
    private readonly onProgress: (message: string) => void,
  ) {}

  #start(): Worker {
    const worker = new Worker(this.workerFile, { workerData: this.system });
    let cause: unknown = new Error('the core stopped');
    worker.on('message', (message: WorkerMessage) => {
      if ('progress' in message) this.onProgress(message.progress);
      else this.#waiting.get(message.id)?.(message);
    });
    worker.on('error', (error) => (cause = error));
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const settle of this.#waiting.values())
        settle({ failed: true, json: JSON.stringify({ error: toProblem(cause) }) });
    });
    return worker;
  }

  call(name: string, json: string): Promise<WorkerAnswer> {
    const id = ++this.#lastId;
    (this.#worker ??= this.#start()).postMessage({ id, name, json } satisfies WorkerCall);
    return new Promise<WorkerAnswer>((resolve) => this.#waiting.set(id, resolve)).finally(() =>
      this.#waiting.delete(id),
    );
  }

  /** Gives running calls some time to finish. A call that is interrupted is safe to repeat. */
  async stop(timeoutMs = 5_000): Promise<void> {
    for (const deadline = Date.now() + timeoutMs; this.#waiting.size > 0 && Date.now() < deadline;) await sleep(20);
    await this.#worker?.terminate();
  }
}
