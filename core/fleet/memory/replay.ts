// Reconstructs an agent's state at a past moment, from its machine's snapshots and its ledger.
import { StewardError } from '../../../shared/base/errors.ts';
import { editsBetween } from '../../../shared/base/paths/paths.ts';
import type { Rule } from '../../../shared/documents/constraints/constraint.ts';
import { ofKind, type Recorded, type Timed } from '../../../shared/documents/ledger/event.ts';
import { toldRulesFor } from '../../../shared/documents/preflight/check-constraints.ts';
import { sourceOf } from '../../../shared/preview/boot/forecast.ts';
import type { Since } from '../../../shared/review/memory/found.ts';
import { isWanted, type BootFile } from '../../../shared/runtimes/common/boot/boot.ts';
import { bootFrom } from '../../../shared/runtimes/common/boot/unseen.ts';
import { profileFor, titleOf } from '../../../shared/runtimes/runtimes.ts';
import { constraintsIn } from '../../../shared/sync/fleet/render.ts';
import { planFor } from '../../../shared/sync/protocol/machine.ts';
import { diskOf, runtimeIn, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { commitsFrom } from '../../platform/git/walk.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import { deploymentNumbered, type Agent } from '../agents/agent.ts';
import { eventsOf } from '../ledger/events.ts';
import { ledgerAlert, reportedChains } from '../ledger/witness.ts';
import type { Fleet } from '../repository/fleet.ts';
import { decisionsOf, sinceFor, type Reviewed } from './decisions.ts';

const MOST_EVENTS = 50;
const MOST_DECISIONS = 20;

export interface Replay {
  readonly agent: string;
  readonly at: string;
  /** The time of the last snapshot before `at`. The files come from that snapshot. */
  readonly snapshotAt: string;
  readonly deployment: number;
  readonly boot: {
    readonly runtime: string;
    readonly prompt: string;
    readonly files: readonly Pick<BootFile, 'name' | 'status' | 'survival'>[];
    readonly last: Recorded<'boot'> | undefined;
  };
  readonly constraints: readonly Rule[];
  /** Events and decisions are listed newest first. */
  readonly events: readonly Timed[];
  readonly hasEarlier: boolean;
  /** For each entry that the events cite, by id: what has happened to it since. */
  readonly since: Readonly<Record<string, Since>>;
  readonly decisions: readonly Reviewed[];
  /** Why the ledger cannot be trusted, if there is a problem. */
  readonly doubt: string | undefined;
}

function hasWritesDue(snapshot: Snapshot): boolean {
  const [found, wanted] = [diskOf(snapshot), planFor(snapshot)];
  return found.block !== wanted.block || Object.keys(editsBetween(found.files, wanted.files)).length > 0;
}

/**
 * Finds the last snapshot before `until`. A machine logs a deployment in its ledger just before it commits the files,
 * so the ledger decides which deployment was active: at least number `applied`, and lower than `next`.
 */
async function snapshotAt(
  fleet: Fleet,
  agent: Agent,
  until: number,
  applied = 0,
  next = Infinity,
): Promise<StoredSnapshot | undefined> {
  const [{ store }, { reported, standing }] = [fleet, agent];
  const keys = new Set([reported?.manifest.key, ...(await reportedChains(fleet, agent)).keys()]);
  async function read(oid: Oid | undefined): Promise<StoredSnapshot | undefined> {
    const stored = oid ? await readSnapshot(store, oid, standing.name) : undefined;
    return stored && !('fault' in stored) && keys.has(stored.manifest.key) ? stored : undefined;
  }
  const later: Oid[] = [];
  let found: StoredSnapshot | undefined;
  for await (const [oid, { committer }] of commitsFrom(store, reported?.oid)) {
    found = committer.timestamp * 1_000 > until ? undefined : await read(oid);
    if (found && Date.parse(found.manifest.time) <= until && found.snapshot.applied < next) break;
    found = undefined;
    later.push(oid);
  }
  while (later.length > 0 && (found?.snapshot.applied ?? 0) < applied) found = (await read(later.pop())) ?? found;
  // A sync round commits once before it writes the files, and once after.
  const written = found && hasWritesDue(found.snapshot) ? await read(later.pop()) : undefined;
  const isSameSync =
    written?.snapshot.applied === found?.snapshot.applied &&
    written?.manifest.sets.ledger === found?.manifest.sets.ledger;
  return isSameSync && written && !hasWritesDue(written.snapshot) ? written : found;
}

export async function replay(fleet: Fleet, agent: Agent, moment: Date | 'now'): Promise<Replay> {
  const { name } = agent.standing;
  const [all, time] = [await eventsOf(fleet, agent), (moment === 'now' ? fleet.context.now() : moment).toISOString()];
  // Everything that has been pulled is in the past, even if the machine's clock is ahead.
  const until = moment === 'now' ? Infinity : moment.getTime();
  const past = all.filter((each) => Date.parse(each.time) <= until);
  const [applied, next] = [ofKind(past, 'deployment').at(-1), ofKind(all.slice(past.length), 'deployment')[0]];
  const stored = await snapshotAt(fleet, agent, until, applied?.number, next?.number);
  if (!stored)
    throw new StewardError(
      'missing',
      `${name}’s machine had reported nothing by ${time}.`,
      agent.reported ? 'Give a later time.' : 'Join its machine, and pull.',
    );
  const { snapshot } = stored;
  const { approved = {} } = (await deploymentNumbered(fleet, agent, snapshot.applied)) ?? {};
  const profile = profileFor(runtimeIn(snapshot));
  const { prompt, files } = bootFrom(
    profile,
    sourceOf(snapshot, diskOf(snapshot), profile, time.slice(0, 10), approved),
    'main',
  );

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
      files: files.filter(isWanted).map((file) => ({ name: file.name, status: file.status, survival: file.survival })),
      last: ofKind(past, 'boot').at(-1),
    },
    constraints: toldRulesFor(constraintsIn(approved), name),
    events,
    hasEarlier: past.length > events.length,
    since: Object.fromEntries(
      ofKind(events, 'retrieval').flatMap(({ entries }) => entries.map((cited) => [cited.id, since(cited)])),
    ),
    decisions: (await decisionsOf(fleet, agent))
      .filter((each) => Date.parse(each.time) <= until)
      .slice(0, MOST_DECISIONS),
    doubt: ledgerAlert(fleet, name),
  };
}
