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
  /** The file as it was when the draft last met it. */
  readonly base: string;
  readonly stored: 'yes' | 'soon' | 'failed';
  /** The file has gone from the disk. Saving brings it back. */
  readonly missing: boolean;
  /** The text on disk, while it differs in lines that the draft edits too and waits for the steward's word. */
  readonly clash?: string | undefined;
}

const openDrafts = new Set<FileDraft>();

export const flushDrafts = (): Promise<unknown> => Promise.all([...openDrafts].map((draft) => draft.flush()));
export const hasUnstoredDraft = (): boolean =>
  [...openDrafts].some((draft) => draft.isUnsaved && draft.state.getState().stored !== 'yes');

/** One open file. Yjs holds its text and undo history; what changes on disk is merged in by lines, never by Yjs. */
export class FileDraft {
  readonly fragment: Y.XmlFragment;
  readonly state: StoreApi<DraftState>;
  readonly #meta: Y.Map<string>;
  /** Reading and saving take turns, or a save in flight would look like someone else's change. */
  readonly #turns = new SerialQueue();
  readonly #readText: () => string;
  #updates = 0;
  #base = { stored: '""', text: '' };

  private constructor(
    readonly root: string,
    readonly path: string,
    private readonly doc: Y.Doc,
    private readonly storage: DraftStorage,
    /** The format of another draft of this file, which only a later Steward can open. */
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
      // With the edits taken back by hand, nothing is left to clash, and the disk's text is the file's.
      const { clash } = this.state.getState();
      if (clash !== undefined && origin !== this && !this.isUnsaved) queueMicrotask(() => this.resolve([]));
    });
    openDrafts.add(this);
  }

  /** `readLastKnownText` is what a file that is no longer on disk starts from, unless it has a draft. */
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

  /** The base is stored as JSON, since Yjs would replace the stand-ins for raw bytes. The BOM stays out of the editor. */
  #read(): Pick<DraftState, 'text' | 'base'> {
    const stored = this.#meta.get('base') ?? '""';
    if (stored !== this.#base.stored) this.#base = { stored, text: String(JSON.parse(stored)) };
    const base = this.#base.text;
    return { base, text: splitBom(base)[0] + this.#readText() };
  }

  /** One update holds both, so that a crash cannot part them. It is not the user's, so undo passes it by. */
  #set(base: string, text?: string): void {
    this.doc.transact(() => {
      if (text !== undefined) writeDraftText(this.fragment, splitBom(text)[1]);
      this.#meta.set('base', JSON.stringify(base));
    }, this);
  }

  async #meetDisk(): Promise<void> {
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
    return this.#turns.run(() => this.#meetDisk());
  }

  resolve(resolutions: readonly OverlapResolution[]): void {
    const { base, text, clash } = this.state.getState();
    if (clash !== undefined) this.#set(clash, mergeDraft(base, text, clash).text(resolutions));
    this.state.setState({ clash: undefined });
  }

  /** Gives the draft up. Returns the way to have it back. */
  discard(): () => Promise<void> {
    const { text, base, clash: disk = base } = this.state.getState();
    this.#set(disk, disk);
    this.state.setState({ clash: undefined });
    return async () => {
      // The file may have been left meanwhile, or left and opened again.
      const open = [...openDrafts].find((other) => other.root === this.root && other.path === this.path);
      const draft = open ?? (await FileDraft.open(this.root, this.path, AbortSignal.timeout(5_000), () => undefined));
      const now = draft.state.getState();
      if (draft.isUnsaved) draft.#set(now.base, mergeDraft(base, text, now.text).text());
      else draft.#set(base, text);
      await draft.mergeFromDisk();
      if (!open) await draft.close();
    };
  }

  /** A missing file with no text would be saved as an empty one. */
  get canSave(): boolean {
    const { missing, text } = this.state.getState();
    return this.isUnsaved || (missing && text !== '');
  }

  /** Returns false if a clash with the disk must be settled first. */
  save(): Promise<boolean> {
    return this.#turns.run(async () => {
      await this.#meetDisk();
      const { text, base, missing, clash } = this.state.getState();
      if (clash !== undefined) return false;
      const saved = await callCommand('files.save', {
        root: this.root,
        path: this.path,
        text,
        base: missing ? null : shortHash(base),
      });
      // Raw bytes that an edit has brought together can read as one character from now on.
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
    await this.#turns.done;
    await this.storage.close(this.isUnsaved);
    openDrafts.delete(this);
  }
}
