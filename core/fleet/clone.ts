import fs from 'node:fs';
import { StewardError } from '../../shared/errors.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import type { Context } from '../context.ts';
import { orNothing } from '../disk/errors.ts';
import { existingFolder } from '../disk/folder.ts';
import { checkAddress, remoteAt } from '../git/address.ts';
import type { Oid } from '../git/formats.ts';
import { MAIN } from '../git/remote.ts';
import type { Store } from '../git/store.ts';
import { textsOf } from '../git/trees.ts';
import { commitsFrom } from '../git/walk.ts';
import type { SigningKey } from '../sync/keys.ts';
import { checkPlaceForFleet } from './apart.ts';
import { finishAction, leavesAt } from './commit.ts';
import { writeFilesOf } from './journal.ts';
import { keyFile, keyNamedIn } from './key.ts';
import { isPlainPath } from './merge-main.ts';
import { fleetStore } from './store.ts';
import { isVouchedBy } from './vouch.ts';

/** Without a `key`, a commit is taken at its own word on whose signature counts. */
async function lastSigned(context: Context, store: Store, address: string, key: SigningKey | undefined): Promise<Oid> {
  const tips = await remoteAt(context, address).fetch(store, [MAIN]);
  for await (const [id, commit] of commitsFrom(store, tips.get(MAIN))) {
    const leaves = await leavesAt(store, id);
    const named = await keyNamedIn(store, leaves);
    if (leaves.has(CONFIG_FILE) && named === (key?.publicKey ?? named) && isVouchedBy(named, commit)) return id;
  }
  throw new StewardError(
    'missing',
    `${address} holds no fleet${key ? ' that this key has signed' : ''}.`,
    'Deploy once from the computer that has the fleet, then try again.',
  );
}

/** Makes this computer's copy of a fleet, as of its last signed commit. What was pushed on top of that waits, as it does elsewhere. */
export async function cloneFleet(
  context: Context,
  given: string,
  folder: string,
  key: SigningKey | undefined,
): Promise<string> {
  const address = checkAddress(context, given, folder);
  const [store, existed] = [fleetStore(folder), fs.existsSync(folder)];
  if (existed && fs.readdirSync(folder).some((name) => name !== '.git'))
    throw new StewardError('refused', `${folder} is not empty.`, 'Give a new or empty folder.');
  checkPlaceForFleet(context, folder);
  const hadStore = fs.existsSync(store.gitdir);
  await store.init(false);
  const to = await lastSigned(context, store, address, key).catch((error: unknown) => {
    // A mistyped address must leave nothing behind.
    if (!hadStore) fs.rmSync(store.gitdir, { recursive: true });
    if (!existed) orNothing(() => fs.rmdirSync(folder));
    throw error;
  });

  const [root, texts] = [existingFolder(folder), await textsOf(store, await leavesAt(store, to), isPlainPath)];
  const files = Object.fromEntries(Object.entries(texts).map(([file, after]) => [file, { before: null, after }]));
  writeFilesOf(root, { to, files });
  await finishAction({ context, root, store });
  key?.save(keyFile({ context }, key.publicKey));
  return root;
}
