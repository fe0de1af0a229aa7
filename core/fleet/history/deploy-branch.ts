import { deploymentSchema } from '../../../shared/sync/protocol/deployment.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import type { Commit } from '../../platform/git/formats.ts';
import { getBranchRef } from '../../platform/git/remote.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import { getDeployBranch } from '../../protocol/branches.ts';
import { verifySignedCommit } from '../../protocol/envelope.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord } from '../repository/records.ts';
import { getFleetPublicKey } from '../repository/signing.ts';

export interface DeployCommit {
  readonly commit: Commit;
  /** Gives undefined if the steward did not sign the commit. It is slow, so it is left to the caller. */
  readonly verify: () => Promise<{ number: number; time: string } | undefined>;
}

/** Yields the commits on an agent's branch of deployments, newest first. */
export async function* walkDeployBranch(fleet: Fleet, agent: string): AsyncGenerator<DeployCommit> {
  const { store } = fleet;
  // A damaged record must not hide the history. `status` and `doctor` report the damage.
  const signedBefore = tryOrUndefined(() => getAgentRecord(fleet, agent))?.signedBefore;
  let signer = getFleetPublicKey(fleet);
  for await (const [id, commit] of walkCommits(store, await store.readRef(getBranchRef(getDeployBranch(agent))))) {
    const key = (signer = signedBefore?.find(({ tip }) => tip === id)?.key ?? signer);
    if (!key) return;
    const verify: DeployCommit['verify'] = async () => {
      const manifest = await verifySignedCommit(store, id, { kind: 'deployment', agent, key });
      return 'fault' in manifest
        ? undefined
        : { number: deploymentSchema.parse(manifest.body).number, time: manifest.time };
    };
    yield { commit, verify };
  }
}
