// Which deployments a machine believes, and has yet to apply.
import type { Problem } from '../../../shared/base/errors.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { asJoining } from '../../../shared/sync/protocol/apply.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import type { Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { explain } from '../../platform/disk/errors.ts';
import { UPDATE } from '../../platform/disk/format.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { readDeployments } from '../../protocol/deployments.ts';
import type { Doubt } from '../../protocol/envelope.ts';
import type { Joined, Membership } from '../workspace/membership.ts';

const refusal = ({ fault, isNewer }: Doubt): Problem => ({
  kind: 'refused',
  message: `A deployment was refused: ${fault}.`,
  next: isNewer
    ? `Nothing of it was applied. ${UPDATE}`
    : 'Nothing of it was applied. Have the steward deploy again, and check who can push to the remote. If the fleet’s key was replaced, run a new invitation’s line here.',
});

interface Due {
  readonly due: readonly Deployment[];
  /** The newest that is due, or else the one that the workspace is at, if the branch still has it. */
  readonly inForce?: Deployment | undefined;
  readonly refused?: Problem | undefined;
}

export async function dueDeployments(
  membership: Membership,
  joined: Joined,
  tip: Oid | undefined,
  snapshot: Snapshot | undefined,
): Promise<Due> {
  try {
    const { deployments, doubt } = await readDeployments(
      membership.store,
      tip,
      joined.agent,
      { key: joined.stewardKey },
      snapshot?.applied ?? Infinity,
    );
    const due = snapshot ? deployments.filter(({ number }) => number > snapshot.applied) : deployments.map(asJoining);
    const first = snapshot ? snapshot.applied + 1 : (due[0]?.number ?? 1);
    const gap = due.findIndex(({ number }, index) => number !== first + index);
    for (const deployment of due) profileFor(deployment.runtime);
    const [taken, cause] =
      gap === -1 ? [due, doubt] : [due.slice(0, gap), { fault: `number ${first + gap} is missing before it` }];
    return {
      due: taken,
      inForce: taken.at(-1) ?? deployments.find(({ number }) => number === snapshot?.applied),
      refused: cause && refusal(cause),
    };
  } catch (error) {
    return { due: [], refused: refusal({ fault: explain(error).message.replace(/\.$/, '') }) };
  }
}
