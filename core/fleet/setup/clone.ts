import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { checkFleetLocation } from '../../agent/workspace/separation.ts';
import type { Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { openRemote, parseRemoteAddress } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { MAIN_BRANCH } from '../../platform/git/remote.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { readLeafTexts } from '../../platform/git/trees.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import type { SigningKey } from '../../protocol/keys.ts';
import { finishInterruptedAction, readCommitLeaves } from '../repository/commit.ts';
import { openFleetStore } from '../repository/git-folder.ts';
import { writeJournaledFiles } from '../repository/journal.ts';
import { getFleetKeyFile, isCommitSigned, readCommittedKey } from '../repository/signing.ts';
import { isSafeRepositoryPath } from '../sync/merge-main.ts';

/** Without `key`, each commit is checked against the public key in its own files. */
async function fetchLastSignedCommit(
  context: Context,
  store: GitStore,
  address: string,
  key: SigningKey | undefined,
): Promise<Oid> {
  const tips = await openRemote(context, address).fetch(store, [MAIN_BRANCH]);
  for await (const [id, commit] of walkCommits(store, tips.get(MAIN_BRANCH))) {
    const leaves = await readCommitLeaves(store, id);
    const signer = await readCommittedKey(store, leaves);
    if (leaves.has(CONFIG_FILE) && signer === (key?.publicKey ?? signer) && isCommitSigned(signer, commit)) return id;
  }
  throw new StewardError(
    'missing',
    `${address} contains no fleet${key ? ' that is signed with this key' : ''}.`,
    'Deploy once from the computer that has the fleet, then try again.',
  );
}

/** Clones a fleet at its last signed commit. Unsigned commits on top of that wait for a decision, as on any other computer. */
export async function cloneFleet(
  context: Context,
  remote: string,
  folder: string,
  key: SigningKey | undefined,
): Promise<string> {
  const address = parseRemoteAddress(context, remote, folder);
  const [store, existed] = [openFleetStore(folder), fs.existsSync(folder)];
  if (existed && fs.readdirSync(folder).some((name) => name !== '.git'))
    throw new StewardError('refused', `${folder} is not empty.`, 'Give a new or empty folder.');
  checkFleetLocation(context, folder);
  const hadStore = fs.existsSync(store.gitdir);
  await store.init(false);
  const to = await fetchLastSignedCommit(context, store, address, key).catch((error: unknown) => {
    // A mistyped address must not leave any files behind.
    if (!hadStore) fs.rmSync(store.gitdir, { recursive: true });
    if (!existed) tryOrUndefined(() => fs.rmdirSync(folder));
    throw error;
  });

  const root = requireFolder(folder);
  const texts = await readLeafTexts(store, await readCommitLeaves(store, to), isSafeRepositoryPath);
  const files = Object.fromEntries(Object.entries(texts).map(([file, after]) => [file, { before: null, after }]));
  writeJournaledFiles(root, { to, files });
  await finishInterruptedAction({ context, root, store });
  key?.save(getFleetKeyFile({ context }, key.publicKey));
  return root;
}
