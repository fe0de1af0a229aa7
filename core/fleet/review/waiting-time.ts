// Finds out how long each change has waited. The times come from the machine's snapshots, so a late pull does not affect them.
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../../shared/base/collections.ts';
import { memoize } from '../../../shared/base/memoize.ts';
import { getUnitTexts } from '../../../shared/base/text/units.ts';
import { getIncomingRows, getOutgoingRows, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { findTreeOid, getCommitTime } from '../../platform/git/walk.ts';
import type { LoadedAgent } from '../agents/agent.ts';

/** For each repository and agent, the start times of the changes that were in the inbox at the last call. */
const startTimeCache = new LRUCache<string, ReadonlyMap<string, string>>({ max: 1_000 });

/** A held change is stored in a snapshot's manifest. Any other change is in its file. */
const getSnapshotPath = ({ layer }: InboxItem): string =>
  layer.hold ? 'manifest.json' : `files/${layer.live?.paths.work ?? layer.path}`;

/** Returns a function that checks whether a change was already present in the `earlier` text. */
function createPresenceCheck(earlier: string | undefined, newest: string | undefined): (item: InboxItem) => boolean {
  const groupLines = memoize((text: string | undefined) => groupBy(getUnitTexts(text ?? ''), (line) => line));
  const countExtraCopies = (line: string): number =>
    (groupLines(earlier).get(line)?.length ?? 0) - (groupLines(newest).get(line)?.length ?? 0);
  const getLineAbove = (text: string | undefined, line: string): string | undefined => {
    const lines = [...groupLines(text).keys()];
    return lines[lines.indexOf(line) - 1];
  };
  return ({ layer, rows, change }) => {
    if (layer.hold) return earlier?.includes(layer.hold.id) ?? false;
    if ((earlier === undefined) !== (newest === undefined)) return false;
    const [first] = getIncomingRows(rows);
    if (change.kind === 'move' && first) return getLineAbove(earlier, first.text) === getLineAbove(newest, first.text);
    return (
      getIncomingRows(rows).every(({ text }) => countExtraCopies(text) >= 0) &&
      getOutgoingRows(rows).every(({ text }) => countExtraCopies(text) <= 0)
    );
  };
}

/** For each change, by id: the time of the oldest snapshot since which it has always been present. */
export async function findChangeStartTimes(
  store: GitStore,
  { syncState, reported }: LoadedAgent,
  items: readonly InboxItem[],
): Promise<ReadonlyMap<string, string>> {
  const key = `${store.gitdir} ${syncState.name}`;
  const known = startTimeCache.get(key);
  const since = new Map(items.flatMap(({ change: { id } }) => (known?.has(id) ? [[id, known.get(id) ?? '']] : [])));
  const unresolved = groupBy(
    items.filter(({ change }) => !since.has(change.id)),
    getSnapshotPath,
  );
  const newest = new Map<string, string | undefined>();
  const checked = new Map<string, Oid | undefined>();

  for (let oid = reported?.oid; oid && unresolved.size > 0;) {
    const commit = await store.readCommit(oid);
    const [{ tree, parent }, time] = [commit, getCommitTime(commit)];
    for (const [snapshotPath, waiting] of unresolved) {
      const blob = await findTreeOid(store, tree, snapshotPath);
      let present = waiting;
      if (!checked.has(snapshotPath) || checked.get(snapshotPath) !== blob) {
        const text = blob && (await store.readText(blob));
        if (newest.has(snapshotPath)) present = waiting.filter(createPresenceCheck(text, newest.get(snapshotPath)));
        else newest.set(snapshotPath, text);
        checked.set(snapshotPath, blob);
      }
      for (const { change } of present) since.set(change.id, time);
      if (present.length > 0) unresolved.set(snapshotPath, present);
      else unresolved.delete(snapshotPath);
    }
    [oid] = parent;
  }
  startTimeCache.set(key, since);
  return since;
}
