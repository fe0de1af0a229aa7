// A process that has a file open keeps writing to the old file after sync has replaced or deleted it, and that text would
// be lost. So sync keeps a hard link to each old file, and every round copies its new text into the workspace.
// Writing in place would avoid all this, but could leave half a file after a crash.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { assertDefined, type Problem } from '../../../shared/base/errors.ts';
import { memoize, once } from '../../../shared/base/memoize.ts';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { isBlank, joinLines, splitLines, splitLineTexts } from '../../../shared/base/text/lines.ts';
import { DAY_MS, getAgeMs } from '../../../shared/base/text/time.ts';
import { findRenames } from '../../../shared/sync/merge/renames.ts';
import { appendAtomically } from '../../platform/disk/append.ts';
import { closeAfter, commitStagedFile, writeDurably } from '../../platform/disk/atomic.ts';
import { decodeText, encodeText } from '../../platform/disk/codec.ts';
import { explainError, tryOrUndefined } from '../../platform/disk/errors.ts';
import { formatSchema, tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import { findObstacle } from '../../platform/disk/obstacle.ts';
import { makePrivateFolder } from '../../platform/disk/owner.ts';
import { saveReplacedCopy } from '../../platform/disk/replaced.ts';
import { createTemporaryName } from '../../platform/disk/temporary.ts';
import { getFileId, listOpenFileIds } from '../../platform/disk/writers.ts';
import { hashObject } from '../../platform/git/formats.ts';
import type { SyncPass } from '../workspace/round.ts';
import { locateSyncedFile } from '../workspace/synced-folders.ts';

/** A writer in another container cannot be detected, so a file is watched for this long after its last write. */
const WATCH_DURATION_MS = 30 * DAY_MS;
const MAX_WATCHED_FILES = 1_000;

const entrySchema = z.object({
  /** The hard link's name. It is in Steward's folder, or in `root` if Steward's folder is on another disk. */
  link: z.string(),
  root: z.string(),
  /** The old file's absolute path, and the synced name of the current file that receives its later writes. */
  was: z.string(),
  name: z.string(),
  /** The size and hash of the part of the old file that is already in the workspace, and when that part last grew. */
  size: z.number(),
  hash: z.string(),
  time: z.string(),
  modified: z.number().optional(),
  /** The hashes of the lines that sync has since removed from the current file. */
  removed: z.array(z.string()).optional(),
  /** The size of the current file when an append began, so that nothing is appended twice after a crash. */
  appendingAt: z.number().optional(),
});
type WatchedFile = z.infer<typeof entrySchema>;
const recordSchema = z.object({ format: formatSchema, files: z.array(entrySchema) });

const hashBytes = (body: Buffer): string => hashObject({ type: 'blob', body });
const endsWithLineBreak = (bytes: Buffer): boolean => [undefined, 0x0a, 0x0d].includes(bytes.at(-1));

/**
 * Returns what was appended to the old file. If the writer overwrote it instead, returns the lines that the `current` file
 * lacks, except those that sync removed.
 */
function findNewText({ size, hash, removed }: WatchedFile, old: Buffer, current: Buffer): Buffer {
  const isAppended = hashBytes(old.subarray(0, size)) === hash;
  const lines = new Set(isAppended ? [] : splitLineTexts(decodeText(current)));
  const removedHashes = new Set(removed);
  const isNew = (text: string): boolean => !isBlank(text) && !lines.has(text) && !removedHashes.has(shortHash(text));
  const newText = isAppended
    ? old.subarray(size)
    : encodeText(joinLines(splitLines(decodeText(old)).filter(({ text }) => isNew(text))));
  const startsLine = newText.length > 0 && (!isAppended || endsWithLineBreak(old.subarray(0, size)));
  return startsLine && !endsWithLineBreak(current) ? Buffer.concat([Buffer.from('\n'), newText]) : newText;
}

/** If a file has another hard link and no process has it open, later writes come through that link and are not this agent's. */
const isLinkedElsewhere = (file: string): boolean =>
  (tryOrUndefined(() => fs.statSync(file).nlink) ?? 0) > 1 && !listOpenFileIds().has(getFileId(file));

export class OpenFileTracker {
  readonly #record: string;
  readonly #folder: string;
  #entries: WatchedFile[];
  /** The files that this pass replaces, by synced name. */
  readonly #replacing = new Map<string, WatchedFile>();

  constructor(private readonly pass: SyncPass) {
    this.#record = pass.workspaceState.file('old-files.json');
    this.#folder = pass.workspaceState.file('old-files');
    this.#entries = tryReadRecord(recordSchema, this.#record)?.files ?? [];
  }

  #save(): void {
    updateRecord(this.#record, this.#entries.length > 0 ? { files: this.#entries } : undefined);
  }

  #getLinkPaths({ link, root }: WatchedFile): [own: string, inWorkspace: string] {
    return [path.join(this.#folder, link), path.join(root, link)];
  }

  #findLink(entry: WatchedFile): string | undefined {
    // A symbolic link is not followed: the agent could replace our link in its workspace with one to any file.
    return this.#getLinkPaths(entry).find((file) => tryOrUndefined(() => fs.lstatSync(file).isFile()));
  }

  /** Whether a temporary file in the workspace is one of the hard links to old files. */
  uses(file: string): boolean {
    return this.#entries.some(({ link }) => link === path.basename(file));
  }

  #forget(entries: readonly WatchedFile[]): void {
    for (const file of entries.flatMap((entry) => this.#findLink(entry) ?? [])) fs.rmSync(file, { force: true });
    const gone = new Set(entries);
    this.#entries = this.#entries.filter((entry) => !gone.has(entry));
  }

  /** Returns whether the workspace has changed. */
  #collect(entry: WatchedFile, link: string): boolean {
    const { size, mtimeMs } = fs.statSync(link);
    if (size === entry.size && mtimeMs === entry.modified) return false;
    const old = fs.readFileSync(link);
    const [root, relative] = locateSyncedFile(this.pass.syncedFolders, entry.name);
    const file = path.join(root, relative);
    const isBlocked = findObstacle(root, relative) !== undefined;
    const current = !isBlocked && fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
    const at = entry.appendingAt ?? current.length;
    const [newText, alreadyAppended] = [findNewText(entry, old, current.subarray(0, at)), current.subarray(at)];
    const wasStarted = newText.subarray(0, alreadyAppended.length).equals(alreadyAppended);
    const rest = alreadyAppended.includes(newText)
      ? Buffer.alloc(0)
      : newText.subarray(wasStarted ? alreadyAppended.length : 0);

    if (rest.length > 0 && isBlocked)
      saveReplacedCopy(this.pass.context, this.pass.workspaceState.workspace, entry.name, decodeText(rest));
    else if (rest.length > 0) {
      entry.appendingAt = at;
      this.#save();
      appendAtomically(file, rest);
    }
    const time = newText.length > 0 ? this.pass.context.now().toISOString() : entry.time;
    Object.assign(entry, { size: old.length, hash: hashBytes(old), time, modified: mtimeMs, appendingAt: undefined });
    return rest.length > 0;
  }

  /** Appends the new text of each old file to the file that replaced it, and deletes the links that are no longer needed. */
  collect(): { hasChanged: boolean; problems: Problem[] } {
    const [finishedEntries, problems]: [WatchedFile[], Problem[]] = [[], []];
    let hasChanged = false;
    const getOpenIds = once(listOpenFileIds);
    for (const [position, entry] of this.#entries.toReversed().entries()) {
      const link = this.#findLink(entry);
      // The link is missing, or is still the current file, if a crash happened before the file was replaced.
      if (!link || getFileId(link) === getFileId(entry.was)) {
        finishedEntries.push(entry);
        continue;
      }
      const isOld = (): boolean =>
        position >= MAX_WATCHED_FILES || getAgeMs(entry.time, this.pass.context.now()) > WATCH_DURATION_MS;
      // Check this before reading the file. Otherwise a write made just before the file is closed would be missed.
      const isClosed = (path.dirname(link) !== this.#folder || isOld()) && !getOpenIds().has(getFileId(link));
      try {
        hasChanged = this.#collect(entry, link) || hasChanged;
        if (isClosed && (path.dirname(link) !== this.#folder || isOld())) finishedEntries.push(entry);
      } catch (error) {
        problems.push(explainError(error));
      }
    }
    this.#forget(finishedEntries);
    this.#save();
    return { hasChanged, problems };
  }

  /** Records the files that `edits` are about to replace or delete. Later writes follow a file that is renamed. */
  prepare(originals: Files, edits: Edits): void {
    const names = Object.keys(edits).filter((name) => name in originals);
    if (names.length === 0) return;
    const renames = findRenames(originals, withEdits(originals, edits));
    const time = this.pass.context.now().toISOString();
    for (const name of names) {
      const [root, relative] = locateSyncedFile(this.pass.syncedFolders, name);
      const bytes = encodeText(assertDefined(originals[name]));
      const [link, was] = [createTemporaryName(), path.join(root, relative)];
      this.#replacing.set(name, { link, root, was, name, size: bytes.length, hash: hashBytes(bytes), time });
    }
    this.#entries.push(...this.#replacing.values());
    const listRemovedLines = memoize((name: string) => {
      const lines = new Set(splitLineTexts(edits[renames.get(name) ?? name] ?? ''));
      return splitLineTexts(assertDefined(originals[name])).flatMap((line) => (lines.has(line) ? [] : shortHash(line)));
    });
    for (const entry of this.#entries.filter(({ name }) => this.#replacing.has(name))) {
      entry.removed = [...new Set([...(entry.removed ?? []), ...listRemovedLines(entry.name)])];
      entry.name = renames.get(entry.name) ?? entry.name;
    }
    makePrivateFolder(this.#folder);
    this.#save();
  }

  /**
   * Creates the link only just before the replacement, because OpenClaw does not load a hard-linked file. A file that
   * `hasGrown` since it was read is replaced only if it can be linked. Returns whether it was replaced.
   */
  linkAndReplace(name: string, hasGrown: boolean, replace: () => void): boolean {
    const entry = this.#replacing.get(name);
    const link =
      entry && !isLinkedElsewhere(entry.was)
        ? this.#getLinkPaths(entry).find((to) => tryOrUndefined(() => (fs.linkSync(entry.was, to), true)))
        : undefined;
    if (hasGrown && !link) return false;
    try {
      replace();
      return true;
    } catch (error) {
      if (entry && link && getFileId(link) === getFileId(entry.was)) fs.rmSync(link, { force: true });
      throw error;
    }
  }

  /**
   * Collects what was written during the pass. A link in the workspace is kept only while a writer is detected.
   * Otherwise the old file gets the new text and is moved back into place, so that an undetected writer loses nothing.
   */
  finish(): void {
    const getOpenIds = once(listOpenFileIds);
    for (const entry of this.#replacing.values()) {
      const link = this.#findLink(entry);
      if (link && fs.statSync(link).size !== entry.size) this.#collect(entry, link);
      if (!link || path.dirname(link) === this.#folder || getOpenIds().has(getFileId(link))) continue;
      const [root, relative] = locateSyncedFile(this.pass.syncedFolders, entry.name);
      const file = path.join(root, relative);
      if (findObstacle(root, relative) || !fs.existsSync(file) || fs.statSync(link).nlink > 1) {
        this.#forget([entry]);
        continue;
      }
      // From here on a crash leaves only a temporary file.
      this.#entries = this.#entries.filter((each) => each !== entry);
      this.#save();
      tryOrUndefined(() => reuseOldFile(entry, link, file));
      fs.rmSync(link, { force: true });
    }
    this.#save();
  }
}

function reuseOldFile(entry: WatchedFile, link: string, file: string): void {
  const current = fs.readFileSync(file);
  closeAfter(fs.openSync(link, 'a'), (descriptor) => {
    const old = fs.readFileSync(link);
    fs.ftruncateSync(descriptor);
    writeDurably(descriptor, Buffer.concat([current, findNewText(entry, old, current)]));
  });
  if (fs.readFileSync(file).equals(current)) commitStagedFile(link, file);
}
