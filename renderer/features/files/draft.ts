import * as Y from 'yjs';
import { createStore, type StoreApi } from 'zustand';
import { SerialQueue } from '../../../shared/base/serial-queue.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { splitBom } from '../../../shared/base/text/lines.ts';
import { mergeDraft, type OverlapResolution } from '../../../shared/base/text/merge-draft.ts';
import { callCommand } from '../../api/client.ts';
import { markUnsaved } from '../../state/files.ts';
import { DraftStorage, findNewerDraftFormat } from './draft-storage.ts';
import { createTextReader, writeDraftText } from './draft-text.ts';

export interface DraftState {
  readonly text: string;
  /** The file's text when the draft was last merged with it. */
  readonly base: string;
  /** Whether the browser's storage has the latest edit. */
  readonly stored: 'yes' | 'soon' | 'failed';
  /** The file is not on disk. Saving creates it again. */
  readonly missing: boolean;
  /** The text on disk, if it conflicts with the draft and the user has not resolved that yet. */
  readonly clash?: string | undefined;
}

const openDrafts = new Set<FileDraft>();

export const flushDrafts = (): Promise<unknown> => Promise.all([...openDrafts].map((draft) => draft.flush()));
export const hasUnstoredDraft = (): boolean =>
  [...openDrafts].some((draft) => draft.isUnsaved && draft.state.getState().stored !== 'yes');

/** One open file. Yjs stores its text and undo history. Changes on disk are merged line by line, never by Yjs. */
export class FileDraft {
  readonly fragment: Y.XmlFragment;
  readonly state: StoreApi<DraftState>;
  readonly #meta: Y.Map<string>;
  /** Reads and saves run one at a time. Otherwise a save in progress would look like someone else's change. */
  readonly #queue = new SerialQueue();
  readonly #readText: () => string;
  #updates = 0;
  #base = { stored: '""', text: '' };

  private constructor(
    readonly root: string,
    readonly path: string,
    private readonly doc: Y.Doc,
    private readonly storage: DraftStorage,
    /** Set if this file has another draft, in a format that only a newer Steward can open. */
    readonly newerFormat: number | undefined,
  ) {
    this.fragment = doc.getXmlFragment('lines');
    this.#meta = doc.getMap('meta');
    this.#readText = createTextReader(this.fragment);
    this.state = createStore<DraftState>(() => ({ ...this.#read(), stored: 'yes', missing: false }));
    doc.on('update', (_update, origin: unknown) => {
      this.state.setState({ ...this.#read(), stored: 'soon' });
      markUnsaved(root, path, this.isUnsaved);
      void this.flush();
      // If the user has undone all edits by hand, the conflict is gone, so switch to the text on disk.
      const { clash } = this.state.getState();
      if (clash !== undefined && origin !== this && !this.isUnsaved) queueMicrotask(() => this.resolve([]));
    });
    openDrafts.add(this);
  }

  /** `lastText` is the initial text of a file that is no longer on disk and has no draft. */
  static async open(
    root: string,
    path: string,
    signal: AbortSignal,
    onWait: () => void,
    lastText?: string,
  ): Promise<FileDraft> {
    const doc = new Y.Doc();
    const newerFormat = await findNewerDraftFormat(root, path);
    const draft = new FileDraft(root, path, doc, await DraftStorage.open(root, path, doc, signal, onWait), newerFormat);
    try {
      if (lastText !== undefined && !draft.#meta.has('base')) draft.#set(lastText, lastText);
      await draft.mergeFromDisk();
    } catch (error) {
      await draft.close();
      throw error;
    }
    markUnsaved(root, path, draft.isUnsaved);
    return draft;
  }

  /** The base is stored as JSON, because Yjs would corrupt the surrogates for raw bytes. The editor never sees the BOM. */
  #read(): Pick<DraftState, 'text' | 'base'> {
    const stored = this.#meta.get('base') ?? '""';
    if (stored !== this.#base.stored) this.#base = { stored, text: String(JSON.parse(stored)) };
    const base = this.#base.text;
    return { base, text: splitBom(base)[0] + this.#readText() };
  }

  /** Writes both in one update, so that a crash cannot store only one. Undo skips it, because the origin is `this`. */
  #set(base: string, text?: string): void {
    this.doc.transact(() => {
      if (text !== undefined) writeDraftText(this.fragment, splitBom(text)[1]);
      this.#meta.set('base', JSON.stringify(base));
    }, this);
  }

  async #mergeFromDisk(): Promise<void> {
    const { text: disk } = await callCommand('files.read', { root: this.root, path: this.path });
    const { base, text } = this.state.getState();
    this.state.setState({ missing: disk === null });
    if (!this.#meta.has('base')) return this.#set(disk ?? '', disk ?? '');
    if (disk === null || disk === base) return this.state.setState({ clash: undefined });
    const merge = mergeDraft(base, text, disk);
    this.state.setState({ clash: merge.overlaps.length > 0 ? disk : undefined });
    if (merge.overlaps.length === 0) this.#set(disk, merge.text());
  }

  get isUnsaved(): boolean {
    const { text, base } = this.state.getState();
    return text !== base;
  }

  mergeFromDisk(): Promise<void> {
    return this.#queue.run(() => this.#mergeFromDisk());
  }

  resolve(resolutions: readonly OverlapResolution[]): void {
    const { base, text, clash } = this.state.getState();
    if (clash !== undefined) this.#set(clash, mergeDraft(base, text, clash).text(resolutions));
    this.state.setState({ clash: undefined });
  }

  /** Discards the draft. Returns a function that restores it. */
  discard(): () => Promise<void> {
    const { text, base, clash: disk = base } = this.state.getState();
    this.#set(disk, disk);
    this.state.setState({ clash: undefined });
    return async () => {
      // The file may have been closed since, or closed and opened again.
      const open = [...openDrafts].find((other) => other.root === this.root && other.path === this.path);
      const draft = open ?? (await FileDraft.open(this.root, this.path, AbortSignal.timeout(5_000), () => undefined));
      const now = draft.state.getState();
      if (draft.isUnsaved) draft.#set(now.base, mergeDraft(base, text, now.text).text());
      else draft.#set(base, text);
      await draft.mergeFromDisk();
      if (!open) await draft.close();
    };
  }

  /** A missing file with no text cannot be saved, because that would create an empty file. */
  get canSave(): boolean {
    const { missing, text } = this.state.getState();
    return this.isUnsaved || (missing && text !== '');
  }

  /** Returns false if a conflict with the disk must be resolved first. */
  save(): Promise<boolean> {
    return this.#queue.run(async () => {
      await this.#mergeFromDisk();
      const { text, base, missing, clash } = this.state.getState();
      if (clash !== undefined) return false;
      const saved = await callCommand('files.save', {
        root: this.root,
        path: this.path,
        text,
        base: missing ? null : shortHash(base),
      });
      // An edit can join raw bytes into a valid character, so the saved text may read back differently.
      this.#set(
        saved.text,
        saved.text === text ? undefined : mergeDraft(text, this.state.getState().text, saved.text).text(),
      );
      this.state.setState({ missing: false });
      return true;
    });
  }

  async flush(): Promise<void> {
    const update = ++this.#updates;
    const stored = await this.storage.flush();
    if (update === this.#updates) this.state.setState({ stored: stored ? 'yes' : 'failed' });
  }

  async close(): Promise<void> {
    await this.#queue.done;
    await this.storage.close(this.isUnsaved);
    openDrafts.delete(this);
  }
}
