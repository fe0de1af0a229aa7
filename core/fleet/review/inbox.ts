// Reads the inbox of a fleet.
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../../shared/base/collections.ts';
import { memoize } from '../../../shared/base/memoize.ts';
import { getUnitTexts } from '../../../shared/base/text/units.ts';
import { annotateChanges, type ReachContext } from '../../../shared/review/inbox/annotate.ts';
import { groupIntoCards, type Inbox, type MoveBetweenFiles } from '../../../shared/review/inbox/cards.ts';
import { buildInbox, getIncomingRows, getOutgoingRows, type InboxItem } from '../../../shared/review/inbox/inbox.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { getToday } from '../../platform/context.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { findTreeOid, getCommitTime } from '../../platform/git/walk.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { listFleetRejections } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';

export const listInboxItems = (fleet: Fleet, agents: readonly LoadedAgent[]): InboxItem[] =>
  agents.flatMap(({ syncState }) => buildInbox(syncState, fleet));

const getContext = (fleet: Fleet, agents: readonly LoadedAgent[]): ReachContext => ({
  syncStates: agents.map(({ syncState }) => syncState),
  fleet,
  today: getToday(fleet.context),
});

export const annotateInboxItems = (
  fleet: Fleet,
  agents: readonly LoadedAgent[],
  items: readonly InboxItem[],
): AnnotatedChange[] =>
  items.length === 0
    ? []
    : annotateChanges(items, { ...getContext(fleet, agents), rejections: listFleetRejections(fleet) });

const listDecidedMoves = ({ syncState: { name }, pending }: LoadedAgent): MoveBetweenFiles[] =>
  pending
    .flatMap(([, { changes }]) => changes)
    .flatMap(({ path, movedTo }) => (movedTo === undefined ? [] : { agent: name, path, movedTo }));

export function buildCards(fleet: Fleet, agents: readonly LoadedAgent[], items: readonly InboxItem[]): Inbox {
  const changes = annotateInboxItems(fleet, agents, items);
  return groupIntoCards(changes, items, getContext(fleet, agents), agents.flatMap(listDecidedMoves));
}

/** For each repository and agent, the start times of the changes that were in the inbox at the last call. */
const startTimeCache = new LRUCache<string, ReadonlyMap<string, string>>({ max: 1_000 });

/** Where a change is stored in a snapshot: a held change in the manifest, and any other change in its file. */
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

/** For each change, by id: the time of the oldest snapshot since which it has always been present. A late pull does not affect it. */
async function findChangeStartTimes(
  store: GitStore,
  { syncState, reported }: LoadedAgent,
  items: readonly InboxItem[],
): Promise<ReadonlyMap<string, string>> {
  const key = `${store.gitdir} ${syncState.name}`;
  const cache = startTimeCache.get(key);
  const startTimes = new Map(
    items.flatMap(({ change: { id } }) => (cache?.has(id) ? [[id, cache.get(id) ?? '']] : [])),
  );
  const unresolved = groupBy(
    items.filter(({ change }) => !startTimes.has(change.id)),
    getSnapshotPath,
  );
  const newest = new Map<string, string | undefined>();
  const checkedBlobs = new Map<string, Oid | undefined>();

  for (let oid = reported?.oid; oid && unresolved.size > 0;) {
    const commit = await store.readCommit(oid);
    const [{ tree, parent }, time] = [commit, getCommitTime(commit)];
    for (const [snapshotPath, waiting] of unresolved) {
      const blob = await findTreeOid(store, tree, snapshotPath);
      let present = waiting;
      if (!checkedBlobs.has(snapshotPath) || checkedBlobs.get(snapshotPath) !== blob) {
        const text = blob && (await store.readText(blob));
        if (newest.has(snapshotPath)) present = waiting.filter(createPresenceCheck(text, newest.get(snapshotPath)));
        else newest.set(snapshotPath, text);
        checkedBlobs.set(snapshotPath, blob);
      }
      for (const { change } of present) startTimes.set(change.id, time);
      if (present.length > 0) unresolved.set(snapshotPath, present);
      else unresolved.delete(snapshotPath);
    }
    [oid] = parent;
  }
  startTimeCache.set(key, startTimes);
  return startTimes;
}

export async function readInbox(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<Inbox> {
  const items = listInboxItems(fleet, agents);
  const startTimes = new Map<string, string>();
  for (const agent of agents) {
    const agentItems = items.filter(({ change }) => change.agent === agent.syncState.name);
    for (const [id, time] of await findChangeStartTimes(fleet.store, agent, agentItems)) startTimes.set(id, time);
  }
  const { changes, groups } = buildCards(fleet, agents, items);
  return { changes: changes.map((change) => ({ ...change, since: startTimes.get(change.id) })), groups };
}
