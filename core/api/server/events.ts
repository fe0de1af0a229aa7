import type { ShellCalls, ShellEvent } from '../../../shared/base/desktop-shell.ts';

const MAX_EVENTS = 100;
const MAX_WAIT_MS = 20_000;

/** Events for the page. It fetches them with a long poll and a cursor, which needs no cancelling and survives a reload. */
export class ShellEventQueue {
  #kept: ShellEvent[] = [];
  #cursor = 0;
  readonly #waiting = new Set<() => void>();

  get cursor(): number {
    return this.#cursor;
  }

  emit(event: ShellEvent): void {
    this.#kept = [...this.#kept.slice(1 - MAX_EVENTS), event];
    this.#cursor++;
    for (const wake of this.#waiting) wake();
  }

  async after(cursor: number): Promise<ShellCalls['events']['result']> {
    if (cursor >= this.#cursor) {
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.#waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, MAX_WAIT_MS).unref();
        this.#waiting.add(wake);
      });
    }
    return { cursor: this.#cursor, events: cursor < this.#cursor ? this.#kept.slice(cursor - this.#cursor) : [] };
  }
}
