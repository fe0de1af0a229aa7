import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import type { Context } from '../../platform/context.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { checkAddress, remoteAt } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN } from '../../platform/git/remote.ts';
import type { Store } from '../../platform/git/store.ts';
import { textsOf } from '../../platform/git/trees.ts';
import { commitsFrom } from '../../platform/git/walk.ts';
import type { SigningKey } from '../../protocol/keys.ts';
import { checkPlaceForFleet } from '../repository/apart.ts';
import { finishAction, leavesAt } from '../repository/commit.ts';
import { writeFilesOf } from '../repository/journal.ts';
import { isVouchedBy, keyFile, keyNamedIn } from '../repository/key.ts';
import { fleetStore } from '../repository/store.ts';
import { isPlainPath } from '../sync/merge-main.ts';

/** Without `key`, each commit is checked against the public key in its own files. */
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

/** Clones a fleet at its last signed commit. Unsigned commits on top of that wait for a decision, as on any other computer. */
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
    // A mistyped address must not leave any files behind.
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
