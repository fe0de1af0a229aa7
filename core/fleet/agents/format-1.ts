// A deployment in format 1 does not say which files the steward wrote in, or which were logs at some earlier time.
// Both are derived from all of the agent's deployments, until the next one stores them.
import { LRUCache } from 'lru-cache';
import { deploymentSchema, isFormat1Log, type Deployment } from '../../../shared/sync/protocol/deployment.ts';
import { listNewLines, type Authorship } from '../../../shared/sync/steward/authorship.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { diffTrees, walkCommits } from '../../platform/git/walk.ts';
import { verifySignedCommit } from '../../protocol/envelope.ts';

const cacheByTip = new LRUCache<Oid, Authorship>({ max: 1_000 });

/** Any signer will do, because a commit can only add to the lists, and so ask for more review. */
async function deriveAuthorship(store: GitStore, agent: string, tip: Oid): Promise<Authorship> {
  const [written, unreviewed] = [new Set<string>(), new Set<string>()];
  let laterBase: Oid | undefined;
  for await (const [oid] of walkCommits(store, tip)) {
    const manifest = await verifySignedCommit(store, oid, { kind: 'deployment', agent });
    const body = 'fault' in manifest ? undefined : deploymentSchema.safeParse(manifest.body).data;
    if ('fault' in manifest || !body) continue;
    const { approved, base } = manifest.sets;
    for (const [path, before, after] of await diffTrees(store, base, approved)) {
      if (!after || written.has(path) || body.shared?.includes(path)) continue;
      const lines = listNewLines(before && (await store.readText(before)), await store.readText(after));
      if (lines.length > 0) written.add(path);
    }
    for (const [path] of laterBase ? await diffTrees(store, approved, laterBase) : [])
      if (isFormat1Log(path, body)) unreviewed.add(path);
    laterBase = base;
  }
  return { written: [...written], unreviewed: [...unreviewed] };
}

/** Returns a deployment in the current format as it is. */
export async function withFormat1Authorship(
  store: GitStore,
  agent: string,
  tip: Oid | undefined,
  newest: Deployment,
): Promise<Deployment> {
  if (newest.written || !tip) return newest;
  const derived = cacheByTip.get(tip) ?? (await deriveAuthorship(store, agent, tip));
  cacheByTip.set(tip, derived);
  const unreviewed = new Set(derived.unreviewed);
  return {
    ...newest,
    written: [...derived.written],
    reviewed: newest.reviewed.filter((path) => !unreviewed.has(path)),
  };
}
