// Pushing changes nothing in the fleet, so it needs no lock on it.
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

/** One agent's deployment branch, as it was just written. */
export interface Chain {
  readonly agent: string;
  /** Undefined where there is nothing to push it to. */
  readonly address: string | undefined;
  readonly tip: Oid | undefined;
  /** Whether it holds a new deployment for a linked folder, which has that without any push. */
  readonly isDelivered: boolean;
}

export interface Outgoing {
  /** It goes first: another computer that had a deployment without its edits would take them back with its next. */
  readonly main: Oid | undefined;
  readonly chains: readonly Chain[];
}

/** To all remotes at once, and to each in turn. Returns those that failed, with the cause. */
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
