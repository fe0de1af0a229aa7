// A linked folder gets a deployment before the remote does, so the steward's other computer may use the same number.
// The folder has already applied this computer's deployments, so they keep their numbers. The other computer's are sent again after them.
import { isDeepStrictEqual } from 'node:util';
import type { Files } from '../../../shared/base/paths/paths.ts';
import { isTable, listOf, tableOf, type Table } from '../../../shared/base/table.ts';
import { mergeKeepingBoth } from '../../../shared/sync/merge/merge-files.ts';
import { rulesOf, rulesSchema, type Deployment, type Rules } from '../../../shared/sync/protocol/deployment.ts';
import { firstSnapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { addUp, type Decisions } from '../../../shared/sync/steward/decision.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { refOf } from '../../platform/git/remote.ts';
import { deployBranch } from '../../protocol/branches.ts';
import { readDeployments, writeDeployment, type StoredDeployment } from '../../protocol/deployments.ts';
import { unseal } from '../../protocol/envelope.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import { decisionsOf } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { heldKeyOf, publicKeysOf } from '../repository/key.ts';
import { agentRecord } from '../repository/records.ts';
import { pushedTo } from './pushed.ts';

const has = (list: readonly unknown[], item: unknown): boolean => list.some((each) => isDeepStrictEqual(each, item));

/** If both sides changed a value, theirs wins. */
function merged(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(theirs, base)) return ours;
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    const old = listOf(base);
    const kept = listOf(theirs).filter((item) => has(ours, item) || !has(old, item));
    return [...kept, ...listOf(ours).filter((item) => !has(old, item) && !has(theirs, item))];
  }
  return isTable(ours) && isTable(theirs) ? mergedTable(isTable(base) ? base : {}, ours, theirs) : theirs;
}

const mergedTable = (base: Table, ours: Table, theirs: Table): Table =>
  Object.fromEntries(
    Object.keys({ ...ours, ...theirs }).map((key) => [key, merged(base[key], ours[key], theirs[key])]),
  );

/** Combines both computers' changes to the rules. The next deployment sends the rules of the merged fleet. */
function mergeRules(base: Rules, ours: Rules, theirs: Rules): Rules {
  const asFile = ({ block }: Rules): Record<string, string> => ({ 'block.md': block });
  const { files } = mergeKeepingBoth(asFile(base), asFile(ours), asFile(theirs));
  const { policies, ...rest } = mergedTable(rulesOf(base), rulesOf(ours), rulesOf(theirs));
  return rulesSchema.parse({
    ...rest,
    policies: Object.fromEntries(Object.entries(tableOf(policies)).filter(([, policy]) => policy !== undefined)),
    // A custom runtime is also a table, but a mix of two would describe neither.
    runtime: isDeepStrictEqual(theirs.runtime, base.runtime) ? ours.runtime : theirs.runtime,
    block: files['block.md'] ?? '',
  });
}

/**
 * Rewrites `theirs` as if it had been made after `ours`. Both are based on `common`. `merges` records the order that the
 * merge of main chose for both computers' accepted lines. Any other order would duplicate lines.
 */
function following(
  ours: Deployment,
  theirs: StoredDeployment,
  common: Deployment | undefined,
  merges: Decisions,
  number: number,
): StoredDeployment {
  const withOurs = (files: Files): Files =>
    mergeKeepingBoth(common?.approved ?? ours.imported, ours.approved, addUp(files, merges).base).files;
  return {
    ...theirs,
    ...mergeRules(common ?? firstSnapshot().rules, ours, theirs),
    number,
    base: withOurs(theirs.base),
    approved: withOurs(theirs.approved),
    decisions: [...new Set([...ours.decisions, ...theirs.decisions])],
  };
}

/** Moves the local branch from `own` to a commit based on the remote's `tip`, so that it can be pushed. Merge main first. */
export async function renumber(fleet: Fleet, agent: string, own: Oid, tip: Oid): Promise<void> {
  const { store } = fleet;
  const key = heldKeyOf(fleet);
  // Unsigned edits on main may contain a new key, which is needed to read the other computer's deployments.
  if (!key || (await pushedTo(fleet))) return;
  const { signedBefore: before } = agentRecord(fleet, agent);
  const manifest = await unseal(store, own, { kind: 'deployment', agent });
  const ownKey = publicKeysOf(fleet).find((each) => !('fault' in manifest) && each === manifest.key) ?? key.publicKey;
  const after = async (oid: Oid | undefined, signer: PublicKey, number: number): Promise<StoredDeployment[]> => [
    ...(await readDeployments(store, oid, agent, { key: signer, before }, number)).deployments,
  ];

  const [common] = await after(await store.commonAncestor(own, tip), ownKey, Infinity);
  const isLater = ({ number }: Deployment): boolean => number > (common?.number ?? 0);
  const ours = await after(own, ownKey, common?.number ?? 0);
  const last = ours.at(-1);
  if (!last) return;
  const sent = (await after(tip, key.publicKey, common?.number ?? 0)).filter(isLater);
  const carried = new Set([...ours, ...sent].flatMap(({ decisions }) => decisions));
  const merges = decisionsOf(fleet, agent).filter(([name, { action }]) => action === 'merge' && !carried.has(name));
  const theirs = sent.map((each, at) => following(last, each, common, merges, last.number + 1 + at));

  let parent = tip;
  for (const each of [...ours, ...theirs]) {
    const sending = { agent, parent, time: new Date(each.time), message: each.note, like: each.trees };
    parent = await writeDeployment(store, key, each, sending);
  }
  await store.moveRef(refOf(deployBranch(agent)), own, parent);
}
