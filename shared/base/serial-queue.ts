/** Runs pieces of work one after another, in the order given. One that fails does not stop the next. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = Promise.allSettled([result]);
    return result;
  }

  /** Settles once all the work given so far has. */
  get done(): Promise<unknown> {
    return this.#last;
  }
}
