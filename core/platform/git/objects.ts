// Reads and writes a repository's objects. A sync reads thousands, and isomorphic-git takes ten times as long for each.
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { assertDefined, getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { writeAtomically } from '../disk/atomic.ts';
import { ignoreNotFound, isNotFoundError, listNames } from '../disk/errors.ts';
import { formatObjectHeader, hashObject, OBJECT_TYPES, type GitObject, type Oid } from './formats.ts';
import { inflateObject, Pack } from './pack.ts';

export const isOid = (text: string): boolean => /^[\da-f]{40}$/.test(text);

export class ObjectDatabase {
  readonly #folder: string;
  /** The packs by name. Loaded on first use. */
  #packs: ReadonlyMap<string, Pack> | undefined;

  constructor(private readonly gitdir: string) {
    this.#folder = path.join(gitdir, 'objects');
  }

  #getLoosePath(oid: Oid): string {
    return [this.#folder, oid.slice(0, 2), oid.slice(2)].join(path.sep);
  }

  /** Lists the packs again, because a fetch or a repack may have changed them. */
  #findPacks(): ReadonlyMap<string, Pack> {
    const folder = path.join(this.#folder, 'pack');
    const names = listNames(folder).flatMap((name) =>
      /^pack-.*\.idx$/.test(name) ? path.join(folder, name.slice(0, -'.idx'.length)) : [],
    );
    const packs = new Map<string, Pack>();
    // As in git, an index without its pack is ignored.
    for (const name of names.filter((each) => fs.existsSync(`${each}.pack`))) {
      ignoreNotFound(() => packs.set(name, this.#packs?.get(name) ?? new Pack(name)));
    }
    return (this.#packs = packs);
  }

  #findInPacks(oid: Oid, packs = this.#packs ?? this.#findPacks()): [Pack, offset: number] | undefined {
    const id = Buffer.from(oid, 'hex');
    for (const pack of packs.values()) {
      const offset = pack.findOffset(id);
      if (offset !== undefined) return [pack, offset];
    }
    return undefined;
  }

  has(oid: Oid): boolean {
    if (!isOid(oid)) return false;
    if (this.#findInPacks(oid) || fs.existsSync(this.#getLoosePath(oid))) return true;
    return this.#findInPacks(oid, this.#findPacks()) !== undefined;
  }

  #find(oid: Oid): GitObject {
    const [pack, offset = 0] = this.#findInPacks(oid) ?? [];
    if (pack) return pack.read(offset, (base) => this.#find(base));
    const stored = fs.readFileSync(this.#getLoosePath(oid));
    const bytes = inflateObject(stored, stored.length * 8);
    const type = OBJECT_TYPES.find((each) => bytes.toString('latin1', 0, each.length) === each);
    return { type: assertDefined(type), body: bytes.subarray(bytes.indexOf(0) + 1) };
  }

  /** Checks the content against its id, because every signature depends on that. */
  read(oid: Oid, type?: GitObject['type']): GitObject {
    const createError = (cause: string): StewardError =>
      new StewardError(
        'invalid',
        `${this.gitdir} is damaged: the object ${oid.slice(0, 40)} ${cause}.`,
        'Run `steward doctor` to see how to fix it.',
      );
    if (!isOid(oid)) throw createError('has an invalid id');
    let object: GitObject | undefined;
    for (let tries = 2; !object; tries--) {
      try {
        object = this.#find(oid);
      } catch (error) {
        if (error instanceof StewardError) throw error;
        if (!isNotFoundError(error)) throw createError(`cannot be read (${getErrorMessage(error)})`);
        if (tries === 0) throw createError('is missing');
        this.#findPacks();
      }
    }
    if (hashObject(object) !== oid) throw createError('does not match its id');
    if (type && object.type !== type) throw createError(`is not a ${type}`);
    return object;
  }

  write(object: GitObject): Oid {
    const oid = hashObject(object);
    // List the packs again, because one that contained the object may have been pruned.
    if (!fs.existsSync(this.#getLoosePath(oid)) && !this.#findInPacks(oid, this.#findPacks()))
      writeAtomically(
        this.#getLoosePath(oid),
        zlib.deflateSync(Buffer.concat([Buffer.from(formatObjectHeader(object)), object.body]), { level: 1 }),
      );
    return oid;
  }
}
