// Pushing changes nothing in the fleet, so it does not need the fleet's lock.
import { groupBy } from '../../../shared/base/collections.ts';
import type { Problem } from '../../../shared/base/errors.ts';
import { explainError } from '../../platform/disk/errors.ts';
import { openRemote } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { RemoteTimeoutError } from '../../platform/git/remote.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface BranchPush {
  readonly address: string;
  readonly branch: string;
  readonly tip: Oid;
}

/** The new state of one agent's deployment branch. */
export interface DeployBranchUpdate {
  readonly agent: string;
  /** Undefined if the agent has no remote. */
  readonly address: string | undefined;
  readonly tip: Oid | undefined;
  /** Whether it contains a new deployment for a linked folder, which gets it without a push. */
  readonly isDelivered: boolean;
}

export interface OutgoingUpdates {
  /** Main is pushed first. If another computer had a deployment but not its edits, its next deployment would undo them. */
  readonly main: Oid | undefined;
  readonly branches: readonly DeployBranchUpdate[];
}

/** Pushes to all remotes in parallel, one branch at a time for each. Returns the failed pushes, with their causes. */
export async function pushBranches<P extends BranchPush>(
  { context, store }: Pick<Fleet, 'context' | 'store'>,
  pushes: readonly P[],
): Promise<Map<P, Problem>> {
  const failed = new Map<P, Problem>();
  await Promise.all(
    [...groupBy(pushes, ({ address }) => address)].map(async ([address, all]) => {
      let timeout: Problem | undefined;
      context.progress(`Sending to ${address}…`);
      for (const push of all) {
        try {
          if (timeout) failed.set(push, timeout);
          else await openRemote(context, address).push(store, push.branch, push.tip);
        } catch (error) {
          failed.set(push, explainError(error));
          if (error instanceof RemoteTimeoutError) timeout = explainError(error);
        }
      }
    }),
  );
  return failed;
}
