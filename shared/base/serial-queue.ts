/** Runs async tasks one at a time, in order. A task that fails does not stop the next one. */
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(task);
    this.#last = Promise.allSettled([result]);
    return result;
  }

  /** Resolves when all tasks queued so far have finished. */
  get done(): Promise<unknown> {
    return this.#last;
  }
}
