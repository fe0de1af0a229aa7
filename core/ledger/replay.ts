// An agent at a moment in its past, from its machine's snapshots and its ledger.
import { isTried, type BootFile } from '../../shared/boot/boot.ts';
import { sourceOf } from '../../shared/boot/forecast.ts';
import { profileFor, titleOf } from '../../shared/boot/runtimes.ts';
import { toldRulesFor } from '../../shared/constraints/check.ts';
import type { Rule } from '../../shared/constraints/constraint.ts';
import { StewardError } from '../../shared/errors.ts';
import { constraintsIn } from '../../shared/fleet/render.ts';
import { ofKind, type Recorded, type Timed } from '../../shared/ledger/event.ts';
import type { Since } from '../../shared/memory/found.ts';
import { diskOf, runtimeIn } from '../../shared/sync/snapshot.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { publicKeyOf } from '../fleet/key.ts';
import { commitsFrom } from '../git/walk.ts';
import { decisionsOf, sinceFor, type Reviewed } from '../memory/decisions.ts';
import type { Agent } from '../sync/agent.ts';
import { readDeployments } from '../sync/deployments.ts';
import { readSnapshot, type StoredSnapshot } from '../sync/snapshots.ts';
import { eventsOf, ledgerAlert, reportedChains } from './witness.ts';

const MOST_EVENTS = 50;
const MOST_DECISIONS = 20;

export interface Replay {
  readonly agent: string;
  readonly at: string;
  /** The files are as its machine's last snapshot before then has them. */
  readonly snapshotAt: string;
  readonly deployment: number;
  readonly boot: {
    readonly runtime: string;
    readonly prompt: string;
    readonly files: readonly Pick<BootFile, 'name' | 'status' | 'survival'>[];
    readonly last: Recorded<'boot'> | undefined;
  };
  readonly constraints: readonly Rule[];
  /** The newest first, as are the decisions. */
  readonly events: readonly Timed[];
  readonly hasEarlier: boolean;
  /** By id, what has become of each entry that those events name. */
  readonly since: Readonly<Record<string, Since>>;
  readonly decisions: readonly Reviewed[];
  /** Why the ledger cannot be relied on, if it cannot. */
  readonly doubt: string | undefined;
}

async function snapshotAt(fleet: Fleet, agent: Agent, at: Date): Promise<StoredSnapshot | undefined> {
  const [{ store }, { reported, standing }] = [fleet, agent];
  const keys = [reported?.manifest.key, ...(await reportedChains(fleet, agent)).keys()];
  for await (const [oid, { committer }] of commitsFrom(store, reported?.oid)) {
    if (committer.timestamp * 1_000 > at.getTime()) continue;
    const read = await readSnapshot(store, oid, standing.name);
    if (!('fault' in read) && keys.includes(read.manifest.key) && Date.parse(read.manifest.time) <= at.getTime())
      return read;
  }
  return undefined;
}

export async function replay(fleet: Fleet, agent: Agent, at: Date): Promise<Replay> {
  const { store } = fleet;
  const { name } = agent.standing;
  const [stored, time] = [await snapshotAt(fleet, agent, at), at.toISOString()];
  if (!stored)
    throw new StewardError(
      'missing',
      `${name}’s machine had reported nothing by ${time}.`,
      agent.reported ? 'Give a later time.' : 'Join its machine, and pull.',
    );
  const { snapshot } = stored;
  const signer = { key: publicKeyOf(fleet) ?? '', before: agent.record.signedBefore };
  const { deployments } = await readDeployments(
    store,
    agent.deployTip,
    name,
    signer,
    snapshot.applied - 1,
    snapshot.applied,
  );
  const approved = deployments.find(({ number }) => number === snapshot.applied)?.approved ?? {};
  const profile = profileFor(runtimeIn(snapshot));
  const { prompt, files } = profile.boot(
    sourceOf(snapshot, diskOf(snapshot), profile, time.slice(0, 10), approved),
    'main',
  );

  const past = (await eventsOf(fleet, agent)).filter((each) => each.time <= time);
  const events = past.slice(-MOST_EVENTS).toReversed();
  const since = await sinceFor(fleet, agent);
  return {
    agent: name,
    at: time,
    snapshotAt: stored.manifest.time,
    deployment: snapshot.applied,
    boot: {
      runtime: titleOf(profile),
      prompt,
      files: files.filter(isTried).map((file) => ({ name: file.name, status: file.status, survival: file.survival })),
      last: ofKind(past, 'boot').at(-1),
    },
    constraints: toldRulesFor(constraintsIn(approved), name),
    events,
    hasEarlier: past.length > events.length,
    since: Object.fromEntries(
      ofKind(events, 'retrieval').flatMap(({ entries }) => entries.map((cited) => [cited.id, since(cited)])),
    ),
    decisions: (await decisionsOf(fleet, agent)).filter((each) => each.time <= time).slice(0, MOST_DECISIONS),
    doubt: ledgerAlert(fleet, name),
  };
}
