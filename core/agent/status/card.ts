// The status that agents on one remote share. It has its own branch, so that fetching it brings none of an agent's files.
import { z } from 'zod';
import { profileFor, titleOf } from '../../../shared/runtimes/runtimes.ts';
import { runtimeIn, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { remoteAt } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Remote } from '../../platform/git/remote.ts';
import { cardBranch } from '../../protocol/branches.ts';
import { seal, unseal } from '../../protocol/envelope.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import type { Joined, Membership } from '../workspace/membership.ts';

const line = z.string().max(300);
const cardSchema = z.object({
  workingOn: z.object({ value: line, time: z.iso.datetime() }).optional(),
  model: line.optional(),
  runtime: line,
  deployment: z.number(),
});
export type Card = z.infer<typeof cardSchema>;

async function readCard(
  { store }: Membership,
  tip: Oid | undefined,
  agent: string,
  key: PublicKey | undefined,
): Promise<Card | undefined> {
  const manifest = tip ? await unseal(store, tip, { kind: 'card', agent, key }) : undefined;
  return manifest && !('fault' in manifest) ? cardSchema.safeParse(manifest.body).data : undefined;
}

/** Pushes the status only if it has changed and the agent has peers. */
export async function publishCard(
  context: Context,
  membership: Membership,
  remote: Remote,
  agent: string,
  snapshot: Snapshot,
  tip: Oid | undefined,
): Promise<void> {
  if (!snapshot.rules.peers || snapshot.rules.retired) return;
  const { store, key } = membership;
  const { workingOn, model } = snapshot.machine?.status?.parts ?? {};
  const body: Card = {
    workingOn,
    model: model?.value,
    runtime: titleOf(profileFor(runtimeIn(snapshot))),
    deployment: snapshot.applied,
  };
  if (JSON.stringify(body) === JSON.stringify(await readCard(membership, tip, agent, key.publicKey))) return;
  const content = { kind: 'card', agent, parent: tip, time: context.now().toISOString(), sets: {}, body } as const;
  await remote.push(store, cardBranch(agent), await seal(store, key, content, `Status of ${agent}`));
}

/** If the remote does not answer, returns the statuses that were last fetched. */
export async function peersCards(
  context: Context,
  membership: Membership,
  joined: Joined,
  peers: readonly string[],
  keys: Readonly<Record<string, PublicKey>>,
): Promise<{ cards: [agent: string, card: Card | undefined][]; isOffline: boolean }> {
  const { store } = membership;
  const keptRef = (agent: string): string => `refs/steward/peers/${agent}`;
  const offline = await attempt(async () => {
    const tips = await remoteAt(context, joined.remote).fetch(store, peers.map(cardBranch));
    for (const peer of peers) {
      const tip = tips.get(cardBranch(peer));
      if (tip) await store.moveRef(keptRef(peer), await store.readRef(keptRef(peer)), tip);
    }
  });
  const cards: [string, Card | undefined][] = [];
  for (const peer of peers)
    cards.push([peer, await readCard(membership, await store.readRef(keptRef(peer)), peer, keys[peer])]);
  return { cards, isOffline: offline !== undefined };
}
