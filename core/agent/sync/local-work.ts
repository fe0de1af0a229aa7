// The part of a round that needs no network: the I/O around shared/sync/protocol/machine.ts.
import type { Problem } from '../../../shared/base/errors.ts';
import { DEFAULT_RUNTIME, profileFor } from '../../../shared/runtimes/runtimes.ts';
import { advance } from '../../../shared/sync/protocol/machine.ts';
import { firstSnapshot, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { attempt } from '../../platform/disk/errors.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { refOf } from '../../platform/git/remote.ts';
import { mapStrings, withoutSecrets } from '../../platform/secrets/scan.ts';
import { agentBranch, deployBranch } from '../../protocol/branches.ts';
import { writeExpected } from '../connect/expected.ts';
import { writeGate } from '../connect/gate.ts';
import { Vault } from '../secrets/vault.ts';
import { noteDue } from '../tasks/due.ts';
import { MachineState } from '../workspace/machine-state.ts';
import type { Joined, Membership } from '../workspace/membership.ts';
import { checkOutsideCode } from '../workspace/places.ts';
import { checkUnmoved, settle } from '../workspace/setting.ts';
import { dueDeployments } from './due.ts';
import { makePass, type Pass } from './pass.ts';
import { hostFor } from './report.ts';

/** How often a round starts over when the agent writes to a file just as it is being replaced. */
const MOST_PASSES = 3;

/** Settles where the runtime keeps its files, if that is not settled, and makes passes until no write is raced. */
async function passOver(
  context: Context,
  membership: Membership,
  state: MachineState,
  given: Pick<Pass, 'joined' | 'joining' | 'due' | 'faults' | 'earlier'>,
): Promise<Pick<LocalWork, 'written' | 'problems'>> {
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
    writing = await makePass(context, membership, state, {
      ...pass,
      joining: false,
      due: [],
      isLastTry: passes + 1 === MOST_PASSES,
    });
    for (const file of writing.written) written.add(file);
  }
  return {
    written: [...written],
    problems: [...pass.faults, ...new Map(writing.problems.map((problem) => [problem.message, problem])).values()],
  };
}

/** What the work on the machine leaves for the network. */
export interface LocalWork {
  readonly tip: Oid | undefined;
  readonly snapshot: Snapshot;
  readonly applied: readonly number[];
  readonly written: readonly string[];
  readonly problems: readonly Problem[];
  /** Why the workspace could not be synced at all, and whether the snapshot says so. */
  readonly halt?: { readonly problem: Problem; readonly isReported: boolean };
}

/** All of a round that needs no network, under the workspace's lock. `tips` are the remote's, if they were fetched. */
export const workLocally = (
  context: Context,
  membership: Membership,
  joined: Joined,
  joining = false,
  tips: ReadonlyMap<string, Oid> = new Map(),
): Promise<LocalWork> =>
  membership.locked(async () => {
    const { agent } = joined;
    const { store } = membership;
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

    let work: Pick<LocalWork, 'written' | 'problems'> = { written: [], problems: [] };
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

    // A halt must not look like silence to the steward. What failed halfway is another matter: the next round finishes that.
    const last = halt && ['missing', 'refused', 'limit'].includes(halt.kind) && !joining && state.snapshot;
    if (last)
      await state.commit({ ...last, faults: [await withoutSecrets(`${halt.message} ${halt.next}`)] }, context.now());

    const { tip, snapshot = firstSnapshot() } = state;
    const done = { ...work, tip, snapshot, applied: due.map(({ number }) => number) };
    if (halt) return { ...done, halt: { problem: halt, isReported: Boolean(last) } };
    // A real prompt is held against the files' real text.
    const files =
      snapshot.secrets.length > 0 ? mapStrings(snapshot.files, new Vault(membership).restore) : snapshot.files;
    writeExpected(membership.desk, { ...snapshot, files }, inForce);
    noteDue(membership.desk, agent, snapshot, inForce);
    return done;
  });
