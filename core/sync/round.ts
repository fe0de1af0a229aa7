// One round of sync on an agent's machine: the I/O around shared/sync/machine.ts.
import fs from 'node:fs';
import type { Oddity, Profile } from '../../shared/boot/boot.ts';
import type { Survey } from '../../shared/boot/host.ts';
import { DEFAULT_RUNTIME, profileFor } from '../../shared/boot/runtimes.ts';
import { StewardError, type Problem } from '../../shared/errors.ts';
import { editsBetween, pathsOf, pickFiles, type Files } from '../../shared/files/paths.ts';
import type { Deployment } from '../../shared/sync/deployment.ts';
import {
  absorb,
  advance,
  afterWriting,
  expectingMissing,
  inheriting,
  planFor,
  withBootBlock,
} from '../../shared/sync/machine.ts';
import { diskOf, firstSnapshot, type Snapshot } from '../../shared/sync/snapshot.ts';
import { listed } from '../../shared/text/wording.ts';
import type { Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { remoteAt } from '../git/address.ts';
import { refOf } from '../git/remote.ts';
import type { Oid } from '../git/store.ts';
import { deployBranch } from './deployments.ts';
import { dueDeployments } from './due.ts';
import { MachineState } from './machine-state.ts';
import type { Joined, Membership } from './membership.ts';
import { checkOutsideCode, placesOf } from './places.ts';
import { hostFor, reportOf } from './report.ts';
import { checkUnmoved, settle } from './setting.ts';
import { agentBranch } from './snapshots.ts';
import { diskFrom, readWorkspace, removeStrays } from './workspace.ts';
import { writeOut, writeRequests } from './write-out.ts';

/** How often a round starts over when the agent writes to a file just as it is being replaced. */
const MOST_PASSES = 3;

export interface RoundResult {
  readonly agent: string;
  /** The number of the deployment that the workspace is at; 0 for none yet. */
  readonly deployment: number;
  readonly applied: readonly number[];
  readonly written: readonly string[];
  readonly held: number;
  readonly owed: readonly string[];
  readonly skipped: Readonly<Record<string, Oddity>>;
  readonly pushed: boolean;
  /** What failed. The rest of the round was done all the same. */
  readonly problems: readonly Problem[];
}

interface Pass {
  readonly joining: boolean;
  readonly due: readonly Deployment[];
  readonly joined: Joined;
  readonly profile: Profile;
  readonly survey: Survey;
  readonly faults: readonly Problem[];
  /** The machine that this one replaces, as it would be by now. Holds never reach the disk, so its key need not be trusted. */
  readonly earlier?: { readonly snapshot: Snapshot; readonly approved: Files } | undefined;
}

/** Commits what the agent wrote before anything on disk is touched, then writes, then commits what is on disk. */
async function makePass(
  context: Context,
  membership: Membership,
  state: MachineState,
  pass: Pass,
): Promise<ReturnType<typeof writeOut>> {
  const { joining, due, joined, profile, survey } = pass;
  const before = state.snapshot ?? firstSnapshot({}, due[0]?.runtime ?? joined.runtime);
  const rules = due.at(-1) ?? before.rules;
  const { blockFile } = profile;
  const places = placesOf(profile, membership.workspace, joined.setting?.roots);
  const reading = readWorkspace(places, {
    globs: [...rules.paths, ...profile.syncs, ...(survey.settings?.extraFiles ?? [])],
    tracked: pathsOf(before.files, before.found, ...due.flatMap(({ base, approved }) => [base, approved])),
  });
  const disk = diskFrom(reading, diskOf(before), blockFile);
  if (!joining && pathsOf(reading.files, reading.skipped).length === 0 && pathsOf(diskOf(before).files).length > 0) {
    throw new StewardError(
      'missing',
      `Every synced file has gone from ${listed(places.map(({ folder }) => folder))}, so sync has stopped.`,
      'If its disk is not connected, connect it. To write the files afresh, run its `steward agent join` line again.',
    );
  }

  const machine = await reportOf(context, membership, joined, profile, survey, (name) => name in reading.files);
  const known = { ...(joining ? expectingMissing(before, disk) : before), skipped: reading.skipped, machine };
  const origin = `after ${state.tip}`;
  const merged = advance(absorb(known, disk, origin, joining), due);
  const next = pass.earlier ? inheriting(merged, pass.earlier.snapshot, pass.earlier.approved, origin) : merged;
  const edits = pickFiles(
    editsBetween(reading.files, withBootBlock(planFor(next), blockFile)),
    (file) => !(file in reading.skipped),
  );
  const committed = await state.commit(next, context.now());
  // The commit has taken in the last journal. Were that kept, its staged files would pass for applied once they are cleared away.
  membership.clearJournal();
  removeStrays(reading.strays);

  writeRequests(membership, next);
  const writing = writeOut(membership, places, committed, reading.files, edits);
  const faults = [...new Set([...pass.faults, ...writing.problems].map((problem) => problem.message))];
  // What was written can change what the boot reads, as a new import or a new root does.
  const isSynced = (name: string): boolean => name in reading.files || name in edits;
  const after =
    writing.written.length > 0
      ? await reportOf(context, membership, joined, profile, profile.survey(hostFor(context, joined)), isSynced)
      : machine;
  await state.commit({ ...afterWriting(next, writing.written), machine: after, faults }, context.now());
  membership.clearJournal();
  for (const file of writing.leftovers) fs.rmSync(file, { force: true });
  return writing;
}

/** Call it with the membership's lock held. With the remote down it still snapshots, and puts locked files back. */
export async function syncRound(
  context: Context,
  membership: Membership,
  given: Joined,
  joining: boolean,
): Promise<RoundResult> {
  let joined = given;
  const { agent } = joined;
  const { store } = membership;
  await store.init(true);
  const remote = remoteAt(context, joined.remote);
  let tips: ReadonlyMap<string, Oid> = new Map();
  const offline = await attempt(
    async () => (tips = await remote.fetch(store, [agentBranch(agent), deployBranch(agent)])),
  );
  if (offline && joining) throw StewardError.from(offline);

  const deployRef = refOf(deployBranch(agent));
  const known = await store.readRef(deployRef);
  const deployTip = tips.get(deployBranch(agent)) ?? known;
  if (deployTip) await store.moveRef(deployRef, known, deployTip);

  const state = await MachineState.load(membership, agent);
  const [newest] = joining ? (await dueDeployments(membership, joined, deployTip, undefined)).due : [];
  await state.catchUp(tips.get(agentBranch(agent)), joining, newest?.machine);
  const earlier = state.earlier && {
    snapshot: advance(state.earlier, (await dueDeployments(membership, joined, deployTip, state.earlier)).due),
    approved: newest?.approved ?? {},
  };
  const { due, refused } = await dueDeployments(membership, joined, deployTip, state.snapshot);
  const profile = profileFor((due.at(-1) ?? state.snapshot?.rules ?? joined).runtime ?? DEFAULT_RUNTIME);
  if (joining || joined.setting?.runtime !== profile.runtime) {
    joined = { ...joined, setting: settle(context, profile, joined) };
    membership.record(joined);
  }
  const host = hostFor(context, joined);
  const survey = profile.survey(host);
  checkOutsideCode(host, joined.setting?.roots ?? {});
  const moved = await attempt(async () => checkUnmoved(profile, survey, joined));
  const faults = [refused, moved].filter((fault) => fault !== undefined);

  let writing = await makePass(context, membership, state, {
    joining: joining || !state.snapshot,
    due,
    joined,
    profile,
    survey,
    faults,
    earlier,
  });
  const written = new Set(writing.written);
  for (let passes = 1; writing.raced.length > 0 && passes < MOST_PASSES; passes++) {
    writing = await makePass(context, membership, state, { joining: false, due: [], joined, profile, survey, faults });
    for (const file of writing.written) written.add(file);
  }

  const { tip, snapshot = firstSnapshot() } = state;
  const pushes = !offline && tip !== undefined && tip !== tips.get(agentBranch(agent));
  const unpushed = pushes ? await attempt(() => remote.push(store, agentBranch(agent), tip)) : offline;
  return {
    agent,
    deployment: snapshot.applied,
    applied: due.map(({ number }) => number),
    written: [...written],
    held: snapshot.holds.length,
    owed: snapshot.owed,
    skipped: snapshot.skipped,
    pushed: pushes && !unpushed,
    problems: [
      ...faults,
      ...new Map(writing.problems.map((problem) => [problem.message, problem])).values(),
      ...(unpushed ? [unpushed] : []),
    ],
  };
}
