import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../shared/errors.ts';
import { CONFIG_FILE, PUBLIC_KEY_FILE } from '../../shared/fleet/layout.ts';
import type { Context } from '../context.ts';
import { existingFolder } from '../disk/folder.ts';
import { checkAddress, remoteAt } from '../git/address.ts';
import { MAIN } from '../git/remote.ts';
import { Store } from '../git/store.ts';
import { isFile } from '../git/trees.ts';
import { commitsFrom } from '../git/walk.ts';
import { finishAction, leavesAt } from './commit.ts';
import { writeFilesOf, type Journal } from './journal.ts';
import { isPlainPath } from './merge-main.ts';
import { keysIn } from './key.ts';
import { isVouchedBy } from './vouch.ts';

/** Makes this computer's copy of a fleet, as of its last signed commit. What was pushed on top of that waits, as it does elsewhere. */
export async function cloneFleet(context: Context, given: string, folder: string): Promise<string> {
  const address = checkAddress(context, given, folder);
  if (fs.existsSync(folder) && fs.readdirSync(folder).some((name) => name !== '.git'))
    throw new StewardError('refused', `${folder} is not empty.`, 'Give a new or empty folder.');
  const store = new Store(path.join(folder, '.git'));
  await store.init(false);
  const [root, tips] = [existingFolder(folder), await remoteAt(context, address).fetch(store, [MAIN])];

  for await (const [to, commit] of commitsFrom(store, tips.get(MAIN))) {
    const leaves = await leavesAt(store, to);
    const key = leaves.get(PUBLIC_KEY_FILE);
    if (
      !key ||
      !leaves.has(CONFIG_FILE) ||
      !isVouchedBy(keysIn(await store.readText(key.oid, PUBLIC_KEY_FILE))[0], commit)
    )
      continue;
    const files: Journal['files'] = {};
    for (const [file, leaf] of leaves)
      if (isFile(leaf) && isPlainPath(file))
        files[file] = { before: null, after: await store.readText(leaf.oid, file) };
    writeFilesOf(root, { to, files });
    await finishAction({ context, root, store });
    return root;
  }
  throw new StewardError(
    'missing',
    `${address} holds no fleet.`,
    'Deploy once from the computer that has the fleet, then try again.',
  );
}
