// Finds the deployments that a machine trusts and has not applied yet.
import type { Problem } from '../../../shared/base/errors.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { toJoinDeployment } from '../../../shared/sync/protocol/apply.ts';
import { applyDeployments } from '../../../shared/sync/protocol/machine.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { explainError } from '../../platform/disk/errors.ts';
import { UPDATE_HINT } from '../../platform/disk/format.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { getAgentBranch, getDeployBranch } from '../../protocol/branches.ts';
import { readDeployments } from '../../protocol/deployments.ts';
import type { VerificationFailure } from '../../protocol/envelope.ts';
import { MachineState } from '../workspace/machine-state.ts';
import type { RoundSetup, SyncRound } from '../workspace/round.ts';
import type { Enrollment, WorkspaceState } from '../workspace/workspace-state.ts';

const createRefusal = ({ fault, isNewer }: VerificationFailure): Problem => ({
  kind: 'refused',
  message: `A deployment was refused: ${fault}.`,
  next: isNewer
    ? `None of it was applied. ${UPDATE_HINT}`
    : 'None of it was applied. Ask the steward to deploy again, and check who can push to the remote. If the fleet’s key was replaced, join again here with a new invitation.',
});

interface DueDeployments extends Pick<SyncRound, 'due' | 'currentDeployment'> {
  /** Why a deployment on the branch cannot be applied. */
  readonly refusal?: Problem | undefined;
}

export async function findDueDeployments(
  workspaceState: WorkspaceState,
  enrollment: Enrollment,
  tip: Oid | undefined,
  snapshot: Snapshot | undefined,
): Promise<DueDeployments> {
  try {
    const [signer, after] = [{ key: enrollment.stewardKey }, snapshot?.applied ?? Infinity];
    const { deployments, failure } = await readDeployments(workspaceState.store, tip, enrollment.agent, signer, after);
    const due = snapshot
      ? deployments.filter(({ number }) => number > snapshot.applied)
      : deployments.map(toJoinDeployment);
    const first = snapshot ? snapshot.applied + 1 : (due[0]?.number ?? 1);
    const gap = due.findIndex(({ number }, index) => number !== first + index);
    for (const deployment of due) getProfile(deployment.runtime);
    const [consecutive, cause] =
      gap === -1 ? [due, failure] : [due.slice(0, gap), { fault: `deployment ${first + gap} is missing before it` }];
    return {
      due: consecutive,
      currentDeployment: consecutive.at(-1) ?? deployments.find(({ number }) => number === snapshot?.applied),
      refusal: cause && createRefusal(cause),
    };
  } catch (error) {
    return { due: [], refusal: createRefusal({ fault: explainError(error).message.replace(/\.$/, '') }) };
  }
}

/** Loads the machine's state, catches up with the remote's `tips`, and finds the deployments to apply. */
export async function receiveDeployments(setup: RoundSetup, tips?: ReadonlyMap<string, Oid>): Promise<SyncRound> {
  const { workspaceState, enrollment, isJoining } = setup;
  const deployRef = getBranchRef(getDeployBranch(enrollment.agent));
  const localTip = await workspaceState.store.readRef(deployRef);
  const deployTip = tips?.get(getDeployBranch(enrollment.agent)) ?? localTip;
  if (deployTip) await workspaceState.store.moveRef(deployRef, localTip, deployTip);
  const findDue = (snapshot?: Snapshot): Promise<DueDeployments> =>
    findDueDeployments(workspaceState, enrollment, deployTip, snapshot);

  const state = await MachineState.load(workspaceState, enrollment.agent);
  const [newest] = isJoining ? (await findDue()).due : [];
  await state.catchUp(tips?.get(getAgentBranch(enrollment.agent)), isJoining, newest?.machine);
  const predecessor = state.predecessor && {
    snapshot: applyDeployments(state.predecessor, (await findDue(state.predecessor)).due),
    approved: newest?.approved ?? {},
  };
  const { due, currentDeployment, refusal } = await findDue(state.snapshot);
  return { ...setup, state, due, currentDeployment, predecessor, faults: refusal ? [refusal] : [] };
}
