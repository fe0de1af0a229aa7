// A process that has a file open keeps writing to the old file after sync has replaced or deleted it, and that text would
// be lost. So sync keeps a hard link to each old file, and every round copies its new text into the workspace.
// Writing in place would avoid all this, but could leave half a file after a crash.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { sure, type Problem } from '../../../shared/base/errors.ts';
import { memoised, once } from '../../../shared/base/memoize.ts';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { isBlank, joinLines, lineTexts, splitLines } from '../../../shared/base/text/lines.ts';
import { ageOf, DAY_MS } from '../../../shared/base/text/time.ts';
import { findRenames } from '../../../shared/sync/merge/renames.ts';
import type { Context } from '../../platform/context.ts';
import { appendWhole } from '../../platform/disk/append.ts';
import { putInPlace, writeDurably } from '../../platform/disk/atomic.ts';
import { decode, encode } from '../../platform/disk/codec.ts';
import { explain, orNothing } from '../../platform/disk/errors.ts';
import { format, keepRecord, readRecord } from '../../platform/disk/json.ts';
import { obstacleTo } from '../../platform/disk/obstacle.ts';
import { makePrivateFolder } from '../../platform/disk/owner.ts';
import { keepReplaced } from '../../platform/disk/replaced.ts';
import { temporaryName } from '../../platform/disk/temporary.ts';
import { identityOf, openForWriting } from '../../platform/disk/writers.ts';
import { oidOfObject } from '../../platform/git/formats.ts';
import type { Membership } from '../workspace/membership.ts';
import { locate, type Place } from '../workspace/places.ts';

/** A writer in another container cannot be detected, so a file is watched for this long after its last write. */
const WATCHED_MS = 30 * DAY_MS;
const MOST_WATCHED = 1_000;

const entrySchema = z.object({
  /** The hard link's name. It is in Steward's folder, or in `root` if Steward's folder is on another disk. */
  link: z.string(),
  root: z.string(),
  /** The old file's absolute path, and the synced name of the current file that receives its later writes. */
  was: z.string(),
  name: z.string(),
  /** How much of the old file is already in the workspace, and since when. */
  size: z.number(),
  hash: z.string(),
  time: z.string(),
  modified: z.number().optional(),
  /** The hashes of the lines that sync has since removed from the current file. */
  removed: z.array(z.string()).optional(),
  /** The size of the current file when an append began, so that nothing is appended twice after a crash. */
  appendingAt: z.number().optional(),
});
type Entry = z.infer<typeof entrySchema>;
const recordSchema = z.object({ format, files: z.array(entrySchema) });

const hashOf = (body: Buffer): string => oidOfObject({ type: 'blob', body });
const endsLine = (bytes: Buffer): boolean => [undefined, 0x0a, 0x0d].includes(bytes.at(-1));

/**
 * Returns what was appended to the old file. If the writer overwrote it instead, returns the lines that the `current` file
 * lacks, except those that sync removed.
 */
function gainOf({ size, hash, removed }: Entry, old: Buffer, current: Buffer): Buffer {
  const isAppended = hashOf(old.subarray(0, size)) === hash;
  const known = new Set(isAppended ? [] : lineTexts(decode(current)));
  const takenOut = new Set(removed);
  const isNew = (text: string): boolean => !isBlank(text) && !known.has(text) && !takenOut.has(shortHash(text));
  const gain = isAppended
    ? old.subarray(size)
    : encode(joinLines(splitLines(decode(old)).filter(({ text }) => isNew(text))));
  const startsLine = gain.length > 0 && (!isAppended || endsLine(old.subarray(0, size)));
  return startsLine && !endsLine(current) ? Buffer.concat([Buffer.from('\n'), gain]) : gain;
}

/** If a file has another hard link and no writer, later writes come through that link and are not this agent's. */
const livesOnElsewhere = (file: string): boolean =>
  (orNothing(() => fs.statSync(file).nlink) ?? 0) > 1 && !openForWriting().has(identityOf(file));

export class OpenFiles {
  readonly #record: string;
  readonly #folder: string;
  #entries: Entry[];
  /** The files that this pass replaces, by synced name. */
  readonly #fresh = new Map<string, Entry>();

  constructor(
    private readonly context: Context,
    private readonly membership: Membership,
    private readonly places: readonly Place[],
  ) {
    this.#record = membership.file('old-files.json');
    this.#folder = membership.file('old-files');
    this.#entries = orNothing(() => readRecord(recordSchema, this.#record))?.files ?? [];
  }

  #save(): void {
    keepRecord(this.#record, this.#entries.length > 0 ? { files: this.#entries } : undefined);
  }

  #placesOf({ link, root }: Entry): [own: string, inWorkspace: string] {
    return [path.join(this.#folder, link), path.join(root, link)];
  }

  #linkOf(entry: Entry): string | undefined {
    // A symbolic link is not followed: the agent could replace our link in its workspace with one to any file.
    return this.#placesOf(entry).find((file) => orNothing(() => fs.lstatSync(file).isFile()));
  }

  /** Whether a temporary file in the workspace is one of these links. */
  uses(file: string): boolean {
    return this.#entries.some(({ link }) => link === path.basename(file));
  }

  #forget(entries: readonly Entry[]): void {
    for (const file of entries.flatMap((entry) => this.#linkOf(entry) ?? [])) fs.rmSync(file, { force: true });
    const gone = new Set(entries);
    this.#entries = this.#entries.filter((entry) => !gone.has(entry));
  }

  /** Returns whether the workspace has changed. */
  #collect(entry: Entry, link: string): boolean {
    const { size, mtimeMs } = fs.statSync(link);
    if (size === entry.size && mtimeMs === entry.modified) return false;
    const old = fs.readFileSync(link);
    const [root, relative] = locate(this.places, entry.name);
    const file = path.join(root, relative);
    const isBlocked = obstacleTo(root, relative) !== undefined;
    const current = !isBlocked && fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
    const at = entry.appendingAt ?? current.length;
    const [gain, since] = [gainOf(entry, old, current.subarray(0, at)), current.subarray(at)];
    const isBegun = gain.subarray(0, since.length).equals(since);
    const rest = since.includes(gain) ? Buffer.alloc(0) : gain.subarray(isBegun ? since.length : 0);

    if (rest.length > 0 && isBlocked) keepReplaced(this.context, this.membership.workspace, entry.name, decode(rest));
    else if (rest.length > 0) {
      entry.appendingAt = at;
      this.#save();
      appendWhole(file, rest);
    }
    const time = gain.length > 0 ? this.context.now().toISOString() : entry.time;
    Object.assign(entry, { size: old.length, hash: hashOf(old), time, modified: mtimeMs, appendingAt: undefined });
    return rest.length > 0;
  }

  /** Appends the new text of each old file to the file that replaced it, and deletes the links that are no longer needed. */
  collect(): { hasChanged: boolean; problems: Problem[] } {
    const [done, problems]: [Entry[], Problem[]] = [[], []];
    let hasChanged = false;
    const open = once(openForWriting);
    for (const [age, entry] of this.#entries.toReversed().entries()) {
      const link = this.#linkOf(entry);
      // A crash happened before the file was replaced.
      if (!link || identityOf(link) === identityOf(entry.was)) {
        done.push(entry);
        continue;
      }
      const isOld = (): boolean => age >= MOST_WATCHED || ageOf(entry.time, this.context.now()) > WATCHED_MS;
      // Checked before the file is read: otherwise a write made just before it is closed would be missed.
      const isClosed = (path.dirname(link) !== this.#folder || isOld()) && !open().has(identityOf(link));
      try {
        hasChanged = this.#collect(entry, link) || hasChanged;
        if (isClosed && (path.dirname(link) !== this.#folder || isOld())) done.push(entry);
      } catch (error) {
        problems.push(explain(error));
      }
    }
    this.#forget(done);
    this.#save();
    return { hasChanged, problems };
  }

  /** Records the files that `edits` are about to replace or delete. Later writes follow a file that is renamed. */
  expect(read: Files, edits: Edits): void {
    const names = Object.keys(edits).filter((name) => name in read);
    if (names.length === 0) return;
    const renames = findRenames(read, withEdits(read, edits));
    const time = this.context.now().toISOString();
    for (const name of names) {
      const [[root, relative], bytes] = [locate(this.places, name), encode(sure(read[name]))];
      const was = path.join(root, relative);
      this.#fresh.set(name, { link: temporaryName(), root, was, name, size: bytes.length, hash: hashOf(bytes), time });
    }
    this.#entries.push(...this.#fresh.values());
    const removedFrom = memoised((name: string) => {
      const left = new Set(lineTexts(edits[renames.get(name) ?? name] ?? ''));
      return lineTexts(sure(read[name])).flatMap((line) => (left.has(line) ? [] : shortHash(line)));
    });
    for (const entry of this.#entries.filter(({ name }) => this.#fresh.has(name))) {
      entry.removed = [...new Set([...(entry.removed ?? []), ...removedFrom(entry.name)])];
      entry.name = renames.get(entry.name) ?? entry.name;
    }
    makePrivateFolder(this.#folder);
    this.#save();
  }

  /**
   * Creates the link only just before the replacement, because OpenClaw does not load a hard-linked file. A file that
   * `hasGrown` since it was read is replaced only if it can be linked. Returns whether it was replaced.
   */
  replacing(name: string, hasGrown: boolean, replace: () => void): boolean {
    const entry = this.#fresh.get(name);
    const link =
      entry && !livesOnElsewhere(entry.was)
        ? this.#placesOf(entry).find((to) => orNothing(() => (fs.linkSync(entry.was, to), true)))
        : undefined;
    if (hasGrown && !link) return false;
    try {
      replace();
      return true;
    } catch (error) {
      if (entry && link && identityOf(link) === identityOf(entry.was)) fs.rmSync(link, { force: true });
      throw error;
    }
  }

  /**
   * Collects what was written during the pass. A link in the workspace is kept only while a writer is detected.
   * Otherwise the old file gets the new text and is moved back into place, so that an undetected writer loses nothing.
   */
  finish(): void {
    const open = once(openForWriting);
    for (const entry of this.#fresh.values()) {
      const link = this.#linkOf(entry);
      if (link && fs.statSync(link).size !== entry.size) this.#collect(entry, link);
      if (!link || path.dirname(link) === this.#folder || open().has(identityOf(link))) continue;
      const [root, relative] = locate(this.places, entry.name);
      const file = path.join(root, relative);
      if (obstacleTo(root, relative) || !fs.existsSync(file) || fs.statSync(link).nlink > 1) {
        this.#forget([entry]);
        continue;
      }
      // From here on a crash leaves only a temporary file.
      this.#entries = this.#entries.filter((each) => each !== entry);
      this.#save();
      orNothing(() => reuse(entry, link, file));
      fs.rmSync(link, { force: true });
    }
    this.#save();
  }
}

function reuse(entry: Entry, link: string, file: string): void {
  const current = fs.readFileSync(file);
  const descriptor = fs.openSync(link, 'a');
  try {
    const old = fs.readFileSync(link);
    fs.ftruncateSync(descriptor);
    writeDurably(descriptor, Buffer.concat([current, gainOf(entry, old, current)]));
  } finally {
    fs.closeSync(descriptor);
  }
  if (fs.readFileSync(file).equals(current)) putInPlace(link, file);
}
