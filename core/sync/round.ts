// One round of sync on an agent's machine: the I/O around shared/sync/machine.ts.
import { alertLine } from '../../shared/alerts/alert.ts';
import { runtimeFaults } from '../../shared/alerts/runtime.ts';
import type { Oddity } from '../../shared/boot/boot.ts';
import { DEFAULT_RUNTIME, profileFor } from '../../shared/boot/runtimes.ts';
import { StewardError, type Problem } from '../../shared/errors.ts';
import type { Secret } from '../../shared/secrets/secret.ts';
import { advance } from '../../shared/sync/machine.ts';
import { firstSnapshot } from '../../shared/sync/snapshot.ts';
import type { Context } from '../context.ts';
import { attempt } from '../disk/errors.ts';
import { existingFolder } from '../disk/folder.ts';
import { remoteAt } from '../git/address.ts';
import type { Oid } from '../git/formats.ts';
import { refOf } from '../git/remote.ts';
import { repackIfDue } from '../git/repack.ts';
import { writeGate } from '../preflight/gate.ts';
import { writeExpected } from '../receipts/expected.ts';
import { mapStrings, withoutSecrets } from '../secrets/scan.ts';
import { Vault } from '../secrets/vault.ts';
import { publishCard } from '../status/card.ts';
import { noteDue } from '../tasks/due.ts';
import { agentBranch, cardBranch, deployBranch } from './branches.ts';
import { dueDeployments } from './due.ts';
import { MachineState } from './machine-state.ts';
import type { Joined, Membership } from './membership.ts';
import { makePass, type Pass } from './pass.ts';
import { checkOutsideCode } from './places.ts';
import { hostFor } from './report.ts';
import { checkUnmoved, settle } from './setting.ts';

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
  readonly secrets: readonly Secret[];
  /** What is wrong with the runtime: its guard, its hook or its prompts. */
  readonly alerts: readonly string[];
  readonly retired: boolean;
  readonly pushed: boolean;
  /** What failed. The rest of the round was done all the same. */
  readonly problems: readonly Problem[];
}

/** Settles where the runtime keeps its files, if that is not settled, and makes passes until no write is raced. */
async function passOver(
  context: Context,
  membership: Membership,
  state: MachineState,
  given: Pick<Pass, 'joined' | 'joining' | 'due' | 'faults' | 'earlier'>,
): Promise<Pick<RoundResult, 'written' | 'problems'>> {
  let { joined } = given;
  existingFolder(membership.workspace);
  const profile = profileFor((given.due.at(-1) ?? state.snapshot?.rules ?? joined).runtime ?? DEFAULT_RUNTIME);
  if (given.joining || joined.setting?.runtime !== profile.runtime) {
    joined = { ...joined, setting: settle(context, profile, joined) };
    membership.record(joined);
  }
  const host = hostFor(context, joined);
  const survey = profile.survey(host);
  checkOutsideCode(host, joined.setting?.roots ?? {});
  const moved = await attempt(async () => checkUnmoved(profile, survey, joined));
  const pass = { joined, profile, survey, faults: [...given.faults, ...(moved ? [moved] : [])] };

  let writing = await makePass(context, membership, state, {
    ...given,
    ...pass,
    joining: given.joining || !state.snapshot,
  });
  const written = new Set(writing.written);
  for (let passes = 1; writing.raced.length > 0 && passes < MOST_PASSES; passes++) {
    writing = await makePass(context, membership, state, { ...pass, joining: false, due: [] });
    for (const file of writing.written) written.add(file);
  }
  return {
    written: [...written],
    problems: [...pass.faults, ...new Map(writing.problems.map((problem) => [problem.message, problem])).values()],
  };
}

/** Call it with the membership's lock held. With the remote down, or left alone, it still snapshots, and puts locked files back. */
export async function syncRound(
  context: Context,
  membership: Membership,
  joined: Joined,
  mode: 'join' | 'sync' | 'local',
  via = joined.remote,
): Promise<RoundResult> {
  const { agent } = joined;
  const { store } = membership;
  const [joining, isLocal] = [mode === 'join', mode === 'local'];
  await store.init(true);
  const remote = remoteAt(context, via);
  let tips: ReadonlyMap<string, Oid> = new Map();
  const offline = isLocal
    ? undefined
    : await attempt(
        async () => (tips = await remote.fetch(store, [agentBranch(agent), deployBranch(agent), cardBranch(agent)])),
      );
  if (offline && joining) throw StewardError.from(offline);

  const isNews = (tip: Oid | undefined): tip is Oid =>
    !offline && !isLocal && tip !== undefined && tip !== tips.get(agentBranch(agent));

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
  const { due, inForce, refused } = await dueDeployments(membership, joined, deployTip, state.snapshot);
  // First of all, so that new rules hold even where the files cannot be written.
  if (inForce ?? !state.snapshot?.applied) writeGate(membership.desk, joined, inForce);
  const rests = Boolean(state.snapshot?.rules.retired) && due.length === 0;

  let work: Pick<RoundResult, 'written' | 'problems'> = { written: [], problems: [] };
  const halt = rests
    ? undefined
    : await attempt(
        async () =>
          (work = await passOver(context, membership, state, {
            joined,
            joining,
            due,
            earlier,
            faults: refused ? [refused] : [],
          })),
      );
  if (halt) {
    // A halt must not look like silence to the steward. What failed halfway is another matter: the next round finishes that.
    const isHalted = ['missing', 'refused', 'limit'].includes(halt.kind) && !joining;
    if (isHalted && state.snapshot) {
      const tip = await state.commit(
        { ...state.snapshot, faults: [await withoutSecrets(`${halt.message} ${halt.next}`)] },
        context.now(),
      );
      if (isNews(tip)) await attempt(() => remote.push(store, agentBranch(agent), tip));
    }
    throw StewardError.from(halt);
  }

  const { tip, snapshot = firstSnapshot() } = state;
  // A real prompt is held against the files' real text.
  const files =
    snapshot.secrets.length > 0 ? mapStrings(snapshot.files, new Vault(membership).restore) : snapshot.files;
  writeExpected(membership.desk, { ...snapshot, files }, inForce);
  noteDue(membership.desk, agent, snapshot, inForce);
  const pushes = isNews(tip);
  const unpushed = pushes ? await attempt(() => remote.push(store, agentBranch(agent), tip)) : offline;
  const untold =
    isLocal || unpushed
      ? undefined
      : await attempt(() => publishCard(context, membership, remote, agent, snapshot, tips.get(cardBranch(agent))));
  await repackIfDue(context, store.gitdir);
  return {
    agent,
    deployment: snapshot.applied,
    applied: due.map(({ number }) => number),
    written: work.written,
    held: snapshot.holds.length,
    owed: snapshot.owed,
    skipped: snapshot.skipped,
    secrets: snapshot.secrets,
    alerts: [
      ...runtimeFaults(snapshot).map(alertLine),
      ...(untold ? [`The other agents were not told what it works on. ${untold.message}`] : []),
    ],
    retired: snapshot.rules.retired ?? false,
    pushed: pushes && !unpushed,
    problems: [...work.problems, ...(unpushed ? [unpushed] : [])],
  };
}
