import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import git, { type CommitObject, type PromiseFsClient, type TreeEntry } from 'isomorphic-git';
import { LRUCache } from 'lru-cache';
import { StewardError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { putInPlace, writeDurably } from '../disk/atomic.ts';
import { decode, encode } from '../disk/codec.ts';
import { codeOf } from '../disk/errors.ts';
import { tooLarge } from '../disk/folder.ts';
import { gitFs } from './fs.ts';
import { takeGitLock } from './lock-file.ts';

export type Oid = string;

/** Git holds a ref's lock for a moment only. */
const STALE_REF_LOCK_MS = 10_000;

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

// An object's id names its content, so these hold for every repository.
const texts = new LRUCache<Oid, string>({ maxSize: 200_000_000, sizeCalculation: (text) => text.length + 100 });
const trees = new LRUCache<Oid, TreeEntry[]>({ maxSize: 500_000, sizeCalculation: (entries) => entries.length + 1 });

/** Hashing a text also spares reading it back from any store. */
export function oidOf(text: string): Oid {
  const bytes = encode(text);
  const oid = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  texts.set(oid, text);
  return oid;
}

/** The objects and refs of one git directory. */
export class Store {
  /** The arguments that every call of isomorphic-git takes. */
  readonly repo: { fs: PromiseFsClient; gitdir: string; cache: object };
  /** A walk asks for each commit several times running. */
  readonly #commits = new LRUCache<Oid, CommitObject>({ max: 200 });

  constructor(readonly gitdir: string) {
    this.repo = { fs: gitFs, gitdir, cache: {} };
  }

  get exists(): boolean {
    return ['HEAD', 'objects'].every((name) => fs.existsSync(path.join(this.gitdir, name)));
  }

  async init(bare: boolean): Promise<void> {
    if (this.exists) return;
    // isomorphic-git takes a config as the sign that all is there, though a crash can come between that and HEAD.
    if (!fs.existsSync(path.join(this.gitdir, 'HEAD'))) fs.rmSync(path.join(this.gitdir, 'config'), { force: true });
    await git.init({ ...this.repo, dir: bare ? this.gitdir : path.dirname(this.gitdir), bare, defaultBranch: 'main' });
  }

  async has(oid: Oid): Promise<boolean> {
    if (fs.existsSync(path.join(this.gitdir, 'objects', oid.slice(0, 2), oid.slice(2)))) return true;
    // isomorphic-git makes this one up when asked, but `git fsck` wants it stored.
    if (oid === EMPTY_TREE) return false;
    try {
      // oxlint-disable-next-line typescript/no-deprecated -- the only reader that takes an object of any type
      await git.readObject({ ...this.repo, oid, format: 'deflated' });
      return true;
    } catch (error) {
      if (codeOf(error) === 'NotFoundError') return false;
      throw error;
    }
  }

  async readText(oid: Oid, name: string): Promise<string> {
    const known = texts.get(oid);
    if (known !== undefined) return known;
    const { blob } = await git.readBlob({ ...this.repo, oid });
    if (blob.length > LIMITS.recordBytes) throw tooLarge(name, blob.length, LIMITS.recordBytes);
    const text = decode(blob);
    texts.set(oid, text);
    return text;
  }

  writeText(text: string): Promise<Oid> {
    return git.writeBlob({ ...this.repo, blob: encode(text) });
  }

  async readTree(oid: Oid): Promise<readonly TreeEntry[]> {
    const entries = trees.get(oid) ?? (await git.readTree({ ...this.repo, oid })).tree;
    trees.set(oid, entries);
    return entries;
  }

  writeTree(entries: readonly TreeEntry[]): Promise<Oid> {
    return git.writeTree({ ...this.repo, tree: [...entries] });
  }

  async readCommit(oid: Oid): Promise<CommitObject> {
    const commit = this.#commits.get(oid) ?? (await git.readCommit({ ...this.repo, oid })).commit;
    this.#commits.set(oid, commit);
    return commit;
  }

  /** Authorship says nothing here, so every commit is Steward's and no git identity is needed. */
  writeCommit(tree: Oid, parents: readonly (Oid | undefined)[], message: string, time: Date): Promise<Oid> {
    const author = {
      name: 'Steward',
      email: 'steward@localhost',
      timestamp: Math.floor(time.getTime() / 1000),
      timezoneOffset: 0,
    };
    const parent = parents.filter((oid) => oid !== undefined);
    return git.writeCommit({
      ...this.repo,
      commit: { tree, parent, author, committer: author, message: `${message.replaceAll('\0', '')}\n` },
    });
  }

  /** Whether `tip` is `oid`, or descends from it. A yes costs only the distance between them. */
  async contains(tip: Oid | undefined, oid: Oid): Promise<boolean> {
    const reached = new Set(tip ? [tip] : []);
    for (const commit of reached) {
      if (commit === oid) return true;
      for (const parent of (await this.readCommit(commit)).parent) reached.add(parent);
    }
    return false;
  }

  async commonAncestor(a: Oid, b: Oid): Promise<Oid | undefined> {
    const found: unknown[] = await git.findMergeBase({ ...this.repo, oids: [a, b] });
    return found.find((oid) => typeof oid === 'string');
  }

  async readRef(ref: string): Promise<Oid | undefined> {
    try {
      return await git.resolveRef({ ...this.repo, ref });
    } catch (error) {
      if (codeOf(error) !== 'NotFoundError') throw error;
    }
    // Taking a torn ref for a missing one would start a new history.
    const file = path.join(this.gitdir, ref);
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    throw new StewardError(
      'invalid',
      `${file} is damaged.`,
      'Restore it from a backup, or mend it with `git update-ref`.',
    );
  }

  /** Moves a ref through its lock file, unless someone else has moved it from `from`. */
  async moveRef(ref: string, from: Oid | undefined, to: Oid): Promise<void> {
    if (from === to) return;
    const file = path.join(this.gitdir, ref);
    const lock = await takeGitLock(file, STALE_REF_LOCK_MS);
    try {
      try {
        if ((await this.readRef(ref)) !== from)
          throw new StewardError('outdated', `Something else changed ${ref} at the same moment.`, 'Try again.');
        writeDurably(lock, `${to}\n`);
      } finally {
        fs.closeSync(lock);
      }
      putInPlace(`${file}.lock`, file);
    } catch (error) {
      fs.rmSync(`${file}.lock`, { force: true });
      throw error;
    }
  }
}
