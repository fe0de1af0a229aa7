// Pushing changes nothing in the fleet, so it does not need the fleet's lock.
import type { Problem } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import { explain } from '../../platform/disk/errors.ts';
import { remoteAt } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { RemoteTimeout } from '../../platform/git/remote.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface Push {
  readonly address: string;
  readonly branch: string;
  readonly tip: Oid;
}

/** The new state of one agent's deployment branch. */
export interface Chain {
  readonly agent: string;
  /** Undefined if the agent has no remote. */
  readonly address: string | undefined;
  readonly tip: Oid | undefined;
  /** Whether it contains a new deployment for a linked folder, which gets it without a push. */
  readonly isDelivered: boolean;
}

export interface Outgoing {
  /** Main is pushed first. If another computer had a deployment but not its edits, its next deployment would undo them. */
  readonly main: Oid | undefined;
  readonly chains: readonly Chain[];
}

/** Pushes to all remotes in parallel, one branch at a time for each. Returns the failed pushes, with their causes. */
export async function pushAll<P extends Push>(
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
          else await remoteAt(context, address).push(store, push.branch, push.tip);
        } catch (error) {
          failed.set(push, explain(error));
          if (error instanceof RemoteTimeout) timeout = explain(error);
        }
      }
    }),
  );
  return failed;
}
