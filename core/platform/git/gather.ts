// Repacking where no git works: loose objects and small packs become one pack. It finds no deltas, so it saves files and not bytes.
import fs from 'node:fs';
import path from 'node:path';
import { sure } from '../../../shared/base/errors.ts';
import { makeFolder } from '../disk/owner.ts';
import type { Oid } from './formats.ts';
import { isOid } from './objects.ts';
import { Pack } from './pack.ts';
import { isomorphicGit, Store } from './store.ts';

const SMALL_PACK_BYTES = 1024 * 1024;
/** The pack is made in memory. What is over waits for the next time. */
const [MOST_OBJECTS, MOST_BYTES] = [10_000, 64 * 1024 * 1024];

interface Holder {
  readonly oids: readonly Oid[];
  /** In the order in which they may be deleted. */
  readonly files: readonly string[];
}

function* holdersIn(objects: string): Generator<Holder> {
  const names = fs.readdirSync(path.join(objects, 'pack'));
  // With these, git has a pack stay as it is.
  const isPlain = names.every((name) => !/\.(?:keep|promisor|bitmap)$|^multi-pack-index/.test(name));
  for (const name of isPlain ? names.filter((each) => /^pack-.*\.idx$/.test(each)) : []) {
    const base = path.join(objects, 'pack', name.slice(0, -'.idx'.length));
    const size = fs.statSync(`${base}.pack`, { throwIfNoEntry: false })?.size ?? Infinity;
    if (size < SMALL_PACK_BYTES) yield { oids: new Pack(base).oids(), files: [`${base}.idx`, `${base}.pack`] };
  }
  for (const folder of fs.readdirSync(objects).filter((name) => name.length === 2))
    for (const name of fs.readdirSync(path.join(objects, folder)))
      if (isOid(folder + name)) yield { oids: [folder + name], files: [path.join(objects, folder, name)] };
}

/** Nothing is deleted before each of its objects is in the new pack's index, which has their ids worked out afresh. */
export async function gather(gitdir: string): Promise<void> {
  const [store, objects] = [new Store(gitdir), path.join(gitdir, 'objects')];
  makeFolder(path.join(objects, 'pack'));
  const [holders, oids] = [[] as Holder[], new Set<Oid>()];
  let bytes = 0;
  for (const holder of holdersIn(objects)) {
    if (oids.size > MOST_OBJECTS || bytes > MOST_BYTES) break;
    holders.push(holder);
    for (const oid of holder.oids) {
      oids.add(oid);
      bytes += store.objects.read(oid).body.length;
    }
  }
  if (holders.length < 2) return;

  const { packfile } = await (await isomorphicGit()).packObjects({ ...store.repo, oids: [...oids].toSorted() });
  const { name, oids: packed } = await store.addPack(Buffer.from(sure(packfile)));
  const safe = new Set(packed);
  for (const holder of holders)
    if (holder.oids.every((oid) => safe.has(oid)))
      for (const file of holder.files) if (path.parse(file).name !== name) fs.rmSync(file, { force: true });
}
