import { EventEmitter, once } from 'node:events';
import type { ShellCalls, ShellEvent } from '../../../shared/base/desktop-shell.ts';

const MAX_EVENTS = 100;
const MAX_WAIT_MS = 20_000;

/** Events for the page. It fetches them with a long poll and a cursor, which needs no cancelling and survives a reload. */
export class ShellEventQueue {
  #events: ShellEvent[] = [];
  #cursor = 0;
  readonly #emitter = new EventEmitter().setMaxListeners(0);

  get cursor(): number {
    return this.#cursor;
  }

  emit(event: ShellEvent): void {
    this.#events = [...this.#events.slice(1 - MAX_EVENTS), event];
    this.#cursor++;
    this.#emitter.emit('event');
  }

  async after(cursor: number): Promise<ShellCalls['events']['result']> {
    if (cursor >= this.#cursor)
      await once(this.#emitter, 'event', { signal: AbortSignal.timeout(MAX_WAIT_MS) }).catch(() => undefined);
    return { cursor: this.#cursor, events: cursor < this.#cursor ? this.#events.slice(cursor - this.#cursor) : [] };
  }
}
