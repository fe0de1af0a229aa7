// A linked folder gets a deployment before the remote does, so the steward's other computer may use the same number.
// The folder has already applied this computer's deployments, so they keep their numbers. The other computer's are sent again after them.
import { isDeepStrictEqual } from 'node:util';
import type { Files } from '../../../shared/base/paths/files.ts';
import { asArray, asRecord, isRecord, type UnknownRecord } from '../../../shared/base/unknown-values.ts';
import { mergeKeepingBoth } from '../../../shared/sync/merge/merge-files.ts';
import {
  deploymentSettingsSchema,
  getDeploymentSettings,
  listNotes,
  type Deployment,
  type DeploymentSettings,
} from '../../../shared/sync/protocol/deployment.ts';
import { createFirstSnapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { sumPendingEffects, type NamedDecisions } from '../../../shared/sync/steward/decision.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getDeployBranch } from '../../protocol/branches.ts';
import { readDeployments, writeDeployment, type StoredDeployment } from '../../protocol/deployments.ts';
import { verifySignedCommit } from '../../protocol/envelope.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { listUndeployedDecisions } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord } from '../repository/records.ts';
import { listFleetPublicKeys, tryLoadSigningKey } from '../repository/signing.ts';
import { findUnsignedEdits } from './remote-main.ts';

const includesEqual = (list: readonly unknown[], item: unknown): boolean =>
  list.some((each) => isDeepStrictEqual(each, item));

/** If both sides changed a value, theirs wins. */
function mergeValues(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(theirs, base)) return ours;
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    const old = asArray(base);
    const items = asArray(theirs).filter((item) => includesEqual(ours, item) || !includesEqual(old, item));
    return [...items, ...asArray(ours).filter((item) => !includesEqual(old, item) && !includesEqual(theirs, item))];
  }
  return isRecord(ours) && isRecord(theirs) ? mergeRecords(isRecord(base) ? base : {}, ours, theirs) : theirs;
}

const mergeRecords = (base: UnknownRecord, ours: UnknownRecord, theirs: UnknownRecord): UnknownRecord =>
  Object.fromEntries(
    Object.keys({ ...ours, ...theirs }).map((key) => [key, mergeValues(base[key], ours[key], theirs[key])]),
  );

/** Combines both computers' changes to the settings. The next deployment sends the settings of the merged fleet. */
function mergeDeploymentSettings(
  base: DeploymentSettings,
  ours: DeploymentSettings,
  theirs: DeploymentSettings,
): DeploymentSettings {
  const asFile = ({ block }: DeploymentSettings): Record<string, string> => ({ 'block.md': block });
  const { files } = mergeKeepingBoth(asFile(base), asFile(ours), asFile(theirs));
  const { policies, ...rest } = mergeRecords(
    getDeploymentSettings(base),
    getDeploymentSettings(ours),
    getDeploymentSettings(theirs),
  );
  return deploymentSettingsSchema.parse({
    ...rest,
    policies: Object.fromEntries(Object.entries(asRecord(policies)).filter(([, policy]) => policy !== undefined)),
    // A custom runtime is also an object, but a mix of two would describe neither.
    runtime: isDeepStrictEqual(theirs.runtime, base.runtime) ? ours.runtime : theirs.runtime,
    block: files['block.md'] ?? '',
  });
}

/**
 * Rewrites `theirs` as if it had been made after `ours`. Both are based on `common`. `merges` records the order that the
 * merge of main chose for both computers' accepted lines. Any other order would duplicate lines.
 */
function rebaseDeployment(
  ours: Deployment,
  theirs: StoredDeployment,
  common: Deployment | undefined,
  merges: NamedDecisions,
  number: number,
): StoredDeployment {
  const withOurs = (files: Files): Files =>
    mergeKeepingBoth(common?.approved ?? ours.imported, ours.approved, sumPendingEffects(files, merges).base).files;
  const approved = withOurs(theirs.approved);
  const notes = new Set([ours, theirs].flatMap(listNotes));
  return {
    ...theirs,
    ...mergeDeploymentSettings(common ?? createFirstSnapshot().rules, ours, theirs),
    number,
    base: withOurs(theirs.base),
    approved,
    reviewed: Object.keys(approved).filter((path) => !notes.has(path)),
    written: ours.written && theirs.written && [...new Set([...ours.written, ...theirs.written])],
    decisions: [...new Set([...ours.decisions, ...theirs.decisions])],
  };
}

/** Moves the local branch to a commit that is based on `remoteTip`, so that it can be pushed. Merge main first. */
export async function renumberDeployments(fleet: Fleet, agent: string, localTip: Oid, remoteTip: Oid): Promise<void> {
  const { store } = fleet;
  const key = tryLoadSigningKey(fleet);
  // Unsigned edits on main may contain a new key, which is needed to read the other computer's deployments.
  if (!key || (await findUnsignedEdits(fleet))) return;
  const { signedBefore: before } = getAgentRecord(fleet, agent);
  const manifest = await verifySignedCommit(store, localTip, { kind: 'deployment', agent });
  const ownKey =
    listFleetPublicKeys(fleet).find((each) => !('fault' in manifest) && each === manifest.key) ?? key.publicKey;
  const readAfter = async (oid: Oid | undefined, signer: PublicKey, number: number): Promise<StoredDeployment[]> => [
    ...(await readDeployments(store, oid, agent, { key: signer, before }, number)).deployments,
  ];

  const [common] = await readAfter(await store.commonAncestor(localTip, remoteTip), ownKey, Infinity);
  const isLater = ({ number }: Deployment): boolean => number > (common?.number ?? 0);
  const ours = await readAfter(localTip, ownKey, common?.number ?? 0);
  const last = ours.at(-1);
  if (!last) return;
  const sent = (await readAfter(remoteTip, key.publicKey, common?.number ?? 0)).filter(isLater);
  const deployed = new Set([...ours, ...sent].flatMap(({ decisions }) => decisions));
  const merges = listUndeployedDecisions(fleet, agent).filter(
    ([name, { action }]) => action === 'merge' && !deployed.has(name),
  );
  const theirs = sent.map((each, at) => rebaseDeployment(last, each, common, merges, last.number + 1 + at));

  let parent = remoteTip;
  for (const each of [...ours, ...theirs]) {
    const commitOptions = { agent, parent, time: new Date(each.time), message: each.note, similarTrees: each.trees };
    parent = await writeDeployment(store, key, each, commitOptions);
  }
  await store.moveRef(getBranchRef(getDeployBranch(agent)), localTip, parent);
}
