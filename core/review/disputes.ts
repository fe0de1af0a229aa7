// A deployed decision has left the fleet's files, so each computer's are read from its commits.
import { RECORDS_FOLDER } from '../../shared/fleet/layout.ts';
import { disputesBetween, type Dispute, type Ruled } from '../../shared/review/dispute.ts';
import { actionsFrom, isRejection } from '../fleet/actions.ts';
import type { Oid } from '../git/formats.ts';
import type { Store } from '../git/store.ts';
import { commitsFrom, filesChanged, oidAt } from '../git/walk.ts';
import { readDecisionFile } from './decisions.ts';

async function ruledIn(store: Store, tip: Oid, common: ReadonlySet<Oid>): Promise<Ruled[]> {
  const recordsAt = async (id: Oid | undefined): Promise<Oid | undefined> =>
    id && oidAt(store, (await store.readCommit(id)).tree, RECORDS_FOLDER);
  const ruled: Ruled[] = [];
  for await (const action of actionsFrom(store, tip)) {
    if (action.kind !== 'decision' || action.undone || common.has(action.id)) continue;
    const [parent] = (await store.readCommit(action.id)).parent;
    const changed = await filesChanged(store, await recordsAt(parent), await recordsAt(action.id), RECORDS_FOLDER);
    for (const [file, , blob] of changed) {
      const found = blob && readDecisionFile(file, await store.readText(blob));
      if (found) ruled.push({ ...found, isRejection: isRejection(action) });
    }
  }
  return ruled;
}

/** Among the decisions that each side has made since the `fork`. */
export async function disputesSince(store: Store, fork: Oid | undefined, ours: Oid, theirs: Oid): Promise<Dispute[]> {
  if (fork === ours) return [];
  const common = new Set<Oid>();
  for await (const [id] of commitsFrom(store, fork)) common.add(id);
  const own = await ruledIn(store, ours, common);
  return own.length > 0 ? disputesBetween(own, await ruledIn(store, theirs, common)) : [];
}
