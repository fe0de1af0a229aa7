// Handles new commits on the remote's main. Signed commits are merged. Unsigned commits wait for the steward's decision.
import fs from 'node:fs';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { PUBLIC_KEY_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { formatShortList } from '../../../shared/base/text/format.ts';
import type { FleetMergeResult } from '../../../shared/preview/deploy/delivery.ts';
import { buildFileDifference, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { diffLeaves, isFileLeaf, type TreeLeaf } from '../../platform/git/trees.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { readCommitLeaves } from '../repository/commit.ts';
import type { Fleet } from '../repository/fleet.ts';
import {
  getFleetKeyFile,
  getFleetPublicKey,
  isCommitSigned,
  listFleetPublicKeys,
  readCommittedKey,
} from '../repository/signing.ts';
import { combineMergeResults, mergeMain, NOTHING_MERGED } from './merge-main.ts';

const SEEN_MAIN_REF = 'refs/steward/seen-main';

/** The files that git hosts add to a new repository. Any other file could control a tool on this computer. */
const HARMLESS_FILE = /^(?:README|LICENSE)(?:\.md|\.txt)?$/;

/** Edits on the remote's main that are not signed with the fleet's key. */
export interface UnsignedEdits {
  readonly id: Oid;
  readonly files: readonly FileDifference[];
}

/** Lists the fleet's key, and the key in the remote's `tip` if that is new and the steward has imported it on this computer. */
async function listTrustedKeys(fleet: Fleet, tip: Oid, fork: Oid | undefined): Promise<PublicKey[]> {
  const { store } = fleet;
  const tipKey = await readCommittedKey(store, await readCommitLeaves(store, tip));
  const [currentKey, ...former] = listFleetPublicKeys(fleet);
  if (tipKey && currentKey && tipKey !== currentKey && !fork)
    throw new StewardError(
      'refused',
      'The remote already contains another fleet.',
      'Give this fleet an empty repository, or clone that one to work on it.',
    );
  const isImported = tipKey !== undefined && !former.includes(tipKey) && fs.existsSync(getFleetKeyFile(fleet, tipKey));
  return [...(currentKey ? [currentKey] : []), ...(isImported ? [tipKey] : [])];
}

export async function findUnsignedEdits(fleet: Fleet): Promise<UnsignedEdits | undefined> {
  const { store } = fleet;
  const [head, id] = [await store.readRef(getBranchRef(MAIN_BRANCH)), await store.readRef(SEEN_MAIN_REF)];
  if (!head || !id || (await store.contains(head, id))) return undefined;
  const old = await readCommitLeaves(store, await store.commonAncestor(head, id));
  const next = await readCommitLeaves(store, id);
  const readLeaf = async (leaf: TreeLeaf | undefined): Promise<string | undefined> =>
    leaf &&
    (isFileLeaf(leaf)
      ? store.readText(leaf.oid).catch(() => '(a file that is too large to show)')
      : '(a link, not an ordinary file)');
  const files: FileDifference[] = [];
  for (const file of diffLeaves(old, next).keys())
    files.push(
      buildFileDifference(file, await readLeaf(old.get(file)), await readLeaf(next.get(file)), false, Infinity),
    );
  return { id, files };
}

export const describeUnsignedEdits = ({ files }: UnsignedEdits): Problem => ({
  kind: 'refused',
  message: `Edits to ${formatShortList(files.map(({ path }) => path))} were pushed to the remote without the fleet’s key. An agent could have done that.`,
  next: files.some(({ path }) => path === PUBLIC_KEY_FILE)
    ? 'If you replaced the key on another computer, import it here with `steward key import`. Otherwise, review the edits with `steward pushed`.'
    : 'Review them on the Fleet screen or with `steward pushed`, then take or decline them.',
});

/** Merges all signed commits, and unsigned commits that change only harmless files. */
export async function importRemoteMain(fleet: Fleet, tip: Oid): Promise<FleetMergeResult> {
  const { store } = fleet;
  const merged: FleetMergeResult[] = [];
  const head = await fleet.commit();
  if (!(await store.contains(head, tip))) {
    const fork = await store.commonAncestor(head, tip);
    const keys = await listTrustedKeys(fleet, tip, fork);
    const reached = new Set([tip]);
    for (const oid of reached) {
      if (oid === fork) continue;
      const commit = await store.readCommit(oid);
      if (keys.some((key) => isCommitSigned(key, commit))) merged.push(await mergeMain(fleet, oid, true));
      else for (const parent of commit.parent) reached.add(parent);
    }
  }
  await store.moveRef(SEEN_MAIN_REF, await store.readRef(SEEN_MAIN_REF), tip);
  if ((await findUnsignedEdits(fleet))?.files.every(({ path }) => HARMLESS_FILE.test(path)))
    await mergeMain(fleet, tip, false);
  return combineMergeResults(merged);
}

/** Declined edits stay in the history, so that no force push is needed and nothing is lost. */
export async function decideUnsignedEdits(fleet: Fleet, id: string, take: boolean): Promise<FleetMergeResult> {
  const edits = await findUnsignedEdits(fleet);
  if (id.length < 7 || !edits?.id.startsWith(id))
    throw new StewardError(
      'outdated',
      `No pushed edits with the id "${id}" are waiting.`,
      'Run `steward pushed` to see the current edits.',
    );
  if (take && edits.files.some(({ path }) => path === PUBLIC_KEY_FILE))
    throw new StewardError(
      'refused',
      'Those edits replace the fleet’s key.',
      'If you did that, import the new key with `steward key import`, and pull. If not, decline them.',
    );
  if (take) return mergeMain(fleet, edits.id, false);
  await fleet.commit();
  await fleet.commit('Decline the edits that were pushed to the remote', { merged: edits.id, evenIfEmpty: true });
  return NOTHING_MERGED;
}

/** Returns the tip of main. If that was made with plain git or without the key, first adds a signed commit on top. */
export async function ensureSignedTip(fleet: Fleet): Promise<Oid> {
  const head = await fleet.commit();
  return isCommitSigned(getFleetPublicKey(fleet), await fleet.store.readCommit(head))
    ? head
    : fleet.commit('Sign the fleet', { evenIfEmpty: true });
}
