import fs from 'node:fs';
import path from 'node:path';
import type { PromiseFsClient } from 'isomorphic-git';
import { LRUCache } from 'lru-cache';
import { StewardError } from '../../../shared/base/errors.ts';
import { closeAfter, commitStagedFile, writeAtomically, writeDurably } from '../disk/atomic.ts';
import { decodeText, encodeText } from '../disk/codec.ts';
import { getErrorCode, isNotFoundError } from '../disk/errors.ts';
import { makeFolder } from '../disk/owner.ts';
import {
  DIGEST_BYTES,
  hashObject,
  parseCommit,
  parseTree,
  serializeCommit,
  serializeTree,
  type Commit,
  type Oid,
  type TreeEntry,
} from './formats.ts';
import { takeGitLock } from './lock-file.ts';
import { isOid, ObjectDatabase } from './objects.ts';

/** Git holds a ref's lock for a moment only. */
const STALE_REF_LOCK_MS = 10_000;

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

// An id depends only on the content, so all repositories can share these caches.
const [texts, oids] = [new Map<Oid, string>(), new Map<string, Oid>()];
const treeCache = new LRUCache<Oid, TreeEntry[]>({
  maxSize: 500_000,
  sizeCalculation: (entries) => entries.length + 1,
});

const MAX_CACHE_SIZE = 100_000_000;
let cacheSize = 0;

/** Clears the cache when it is full. An LRU cache took 5% of a sync's time. */
function cacheText(oid: Oid, text: string): void {
  if ((cacheSize += text.length + 100) > MAX_CACHE_SIZE) {
    for (const cache of [texts, oids]) cache.clear();
    cacheSize = 0;
  }
  texts.set(oid, text);
  oids.set(text, oid);
}

/** Also caches the text, so that it need not be read from a store later. */
export function hashBlob(text: string): Oid {
  const cached = oids.get(text);
  if (cached) return cached;
  const oid = hashObject({ type: 'blob', body: encodeText(text) });
  cacheText(oid, text);
  return oid;
}

/** isomorphic-git writes in place, never flushes, and does not rewrite an object that a crash left incomplete. */
const gitFs: PromiseFsClient = {
  promises: {
    ...fs.promises,
    writeFile: async (file: string, data: Uint8Array | string): Promise<void> => writeAtomically(file, data),
    mkdir: async (folder: string): Promise<void> => makeFolder(folder),
    // Objects are many and small, and going through the thread pool costs several times as much as the read.
    readFile: async (file: string, options?: Parameters<typeof fs.readFileSync>[1]): Promise<string | Buffer> =>
      fs.readFileSync(file, options),
    stat: async (file: string): Promise<fs.Stats> => fs.statSync(file),
  },
};

/** Used for HTTP, git's index and merge bases. It is loaded on demand, because that takes longer than a whole sync. */
export const loadIsomorphicGit = (): Promise<typeof import('isomorphic-git')> => import('isomorphic-git');

/** The objects and refs of one git directory. */
export class GitStore {
  /** The arguments that every call of isomorphic-git takes. */
  readonly repo: { fs: PromiseFsClient; gitdir: string; cache: object };
  readonly objects: ObjectDatabase;
  /** A walk through history reads each commit several times in a row. */
  readonly #commits = new LRUCache<Oid, Commit>({ max: 200 });

  constructor(readonly gitdir: string) {
    this.repo = { fs: gitFs, gitdir, cache: {} };
    this.objects = new ObjectDatabase(gitdir);
  }

  get exists(): boolean {
    return ['HEAD', 'objects'].every((name) => fs.existsSync(path.join(this.gitdir, name)));
  }

  async init(bare: boolean): Promise<void> {
    if (this.exists) return;
    // isomorphic-git skips a repository that has a config, but a crash can happen after the config and before HEAD is written.
    if (!fs.existsSync(path.join(this.gitdir, 'HEAD'))) fs.rmSync(path.join(this.gitdir, 'config'), { force: true });
    const git = await loadIsomorphicGit();
    await git.init({ ...this.repo, dir: bare ? this.gitdir : path.dirname(this.gitdir), bare, defaultBranch: 'main' });
  }

  async has(oid: Oid): Promise<boolean> {
    return this.objects.has(oid);
  }

  /** `readLocalCopy` is a cheaper source for the bytes. They are used only if they hash to this id. */
  async readText(oid: Oid, readLocalCopy?: () => Buffer | undefined): Promise<string> {
    const cached = texts.get(oid);
    if (cached !== undefined) return cached;
    const body = readLocalCopy?.();
    const text = decodeText(
      body && hashObject({ type: 'blob', body }) === oid ? body : this.objects.read(oid, 'blob').body,
    );
    cacheText(oid, text);
    return text;
  }

  async writeText(text: string): Promise<Oid> {
    return this.objects.write({ type: 'blob', body: encodeText(text) });
  }

  async readTree(oid: Oid): Promise<readonly TreeEntry[]> {
    // Git knows the empty tree without storing it.
    const entries = treeCache.get(oid) ?? (oid === EMPTY_TREE ? [] : parseTree(this.objects.read(oid, 'tree').body));
    treeCache.set(oid, entries);
    return entries;
  }

  async readTreeByName(oid: Oid | undefined): Promise<Map<string, TreeEntry>> {
    return new Map((oid ? await this.readTree(oid) : []).map((entry) => [entry.path, entry]));
  }

  async writeTree(entries: readonly TreeEntry[]): Promise<Oid> {
    return this.objects.write({ type: 'tree', body: serializeTree(entries) });
  }

  async readCommit(oid: Oid): Promise<Commit> {
    const commit = this.#commits.get(oid) ?? parseCommit(this.objects.read(oid, 'commit').body);
    this.#commits.set(oid, commit);
    return commit;
  }

  /** Every commit has Steward as its author, so no git identity is needed. Nothing relies on authorship. */
  async writeCommit(tree: Oid, parents: readonly (Oid | undefined)[], message: string, time: Date): Promise<Oid> {
    const author = { name: 'Steward', email: 'steward@localhost', timestamp: Math.floor(time.getTime() / 1000) };
    const parent = parents.filter((oid) => oid !== undefined);
    const commit = { tree, parent, author, committer: author, message: `${message.replace(/[\0\r]/g, '').trim()}\n` };
    return this.objects.write({ type: 'commit', body: serializeCommit(commit) });
  }

  /** A pack is named after the checksum at its end. */
  async addPack(pack: Buffer): Promise<void> {
    const filepath = `objects/pack/pack-${pack.subarray(-DIGEST_BYTES).toString('hex')}.pack`;
    writeAtomically(path.join(this.gitdir, filepath), pack);
    await (await loadIsomorphicGit()).indexPack({ ...this.repo, dir: this.gitdir, filepath });
  }

  /** Whether `tip` is `oid` or descends from it. The walk stops as soon as it finds `oid`. */
  async contains(tip: Oid | undefined, oid: Oid): Promise<boolean> {
    const reached = new Set(tip ? [tip] : []);
    for (const commit of reached) {
      if (commit === oid) return true;
      for (const parent of (await this.readCommit(commit)).parent) reached.add(parent);
    }
    return false;
  }

  async commonAncestor(a: Oid, b: Oid): Promise<Oid | undefined> {
    const mergeBases: unknown[] = await (await loadIsomorphicGit()).findMergeBase({ ...this.repo, oids: [a, b] });
    return mergeBases.find((oid) => typeof oid === 'string');
  }

  #readFile(name: string): string | undefined {
    try {
      return fs.readFileSync(path.join(this.gitdir, name), 'utf8');
    } catch (error) {
      if (isNotFoundError(error) || getErrorCode(error) === 'EISDIR') return undefined;
      throw error;
    }
  }

  /** Undefined if HEAD is detached. */
  get branch(): string | undefined {
    return /^ref: refs\/heads\/(.+)/.exec(this.#readFile('HEAD') ?? '')?.[1];
  }

  async readRef(ref: string): Promise<Oid | undefined> {
    return this.readRefSync(ref);
  }

  readRefSync(ref: string, aliasesLeft = 5): Oid | undefined {
    const loose = this.#readFile(ref)?.trim();
    if (loose === undefined)
      return this.#readFile('packed-refs')
        ?.split('\n')
        .find((line) => line.slice(41).trim() === ref)
        ?.slice(0, 40);
    if (isOid(loose)) return loose;
    if (/^ref: refs\/(?!.*\.\.)/.test(loose) && aliasesLeft > 0)
      return this.readRefSync(loose.slice('ref: '.length), aliasesLeft - 1);
    // Treating a damaged ref as a missing one would start a new history.
    const file = path.join(this.gitdir, ref);
    throw new StewardError(
      'invalid',
      `${file} is damaged.`,
      'Restore it from a backup, or fix it with `git update-ref`.',
    );
  }

  /** Moves a ref through its lock file. Throws if the ref no longer points to `from`. */
  async moveRef(ref: string, from: Oid | undefined, to: Oid): Promise<void> {
    if (from === to) return;
    const file = path.join(this.gitdir, ref);
    const lock = await takeGitLock(file, STALE_REF_LOCK_MS);
    try {
      closeAfter(lock, () => {
        if (this.readRefSync(ref) !== from)
          throw new StewardError('outdated', `Something else changed ${ref} at the same moment.`, 'Try again.');
        writeDurably(lock, `${to}\n`);
      });
      commitStagedFile(`${file}.lock`, file);
    } catch (error) {
      fs.rmSync(`${file}.lock`, { force: true });
      throw error;
    }
  }
}
