import { IndexeddbPersistence } from 'y-indexeddb';
import type * as Y from 'yjs';

/** Part of each database's name, so that drafts in different formats are kept apart. */
const DRAFT_FORMAT = 1;
const LOCK_NOTICE_DELAY_MS = 600;

const getDatabaseName = (format: number, root: string, path: string): string =>
  `steward:draft:${format}:${root}/${path}`;

/** Finds a draft of this file that a newer Steward left, and returns its format. The draft is not opened. */
export async function findNewerDraftFormat(root: string, path: string): Promise<number | undefined> {
  return (await indexedDB.databases())
    .map(({ name = '' }) => ({ name, format: Number(name.split(':')[2]) }))
    .find(({ name, format }) => format > DRAFT_FORMAT && name === getDatabaseName(format, root, path))?.format;
}

/** Keeps one draft in IndexedDB, for one window at a time. */
export class DraftStorage {
  #failed = false;

  private constructor(
    private readonly persistence: IndexeddbPersistence,
    private readonly unlock: () => void,
  ) {
    persistence.db?.addEventListener('abort', () => (this.#failed = true));
  }

  /** Waits while another window has the draft open. Otherwise both would insert the text, and Yjs would keep both. */
  static async open(
    root: string,
    path: string,
    doc: Y.Doc,
    signal: AbortSignal,
    onWait: () => void,
  ): Promise<DraftStorage> {
    const name = getDatabaseName(DRAFT_FORMAT, root, path);
    const waiting = setTimeout(onWait, LOCK_NOTICE_DELAY_MS);
    const unlock = await new Promise<() => void>((granted, refused) => {
      navigator.locks.request(name, { signal }, () => new Promise<void>((release) => granted(release))).catch(refused);
    }).finally(() => clearTimeout(waiting));
    return new DraftStorage(await new IndexeddbPersistence(name, doc).whenSynced, unlock);
  }

  /** y-indexeddb does not wait for its writes, but an empty transaction completes only after all earlier ones. */
  flush(): Promise<boolean> {
    return new Promise((resolve) => {
      const barrier = this.persistence.db?.transaction('updates', 'readwrite', { durability: 'strict' });
      barrier?.addEventListener('complete', () => resolve(!this.#failed));
      barrier?.addEventListener('abort', () => resolve(false));
    }).then(Boolean, () => false);
  }

  async close(keep: boolean): Promise<void> {
    await this.flush();
    await (keep ? this.persistence.destroy() : this.persistence.clearData());
    this.unlock();
  }
}
