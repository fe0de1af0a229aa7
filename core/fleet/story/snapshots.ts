// Finds when an agent's machine first reported a line.
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import type { LineKey } from '../../../shared/review/history/blame.ts';
import type { LineWriter } from '../../../shared/review/history/story.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { findTreeOid, getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import { walkLineEdits } from '../history/line-history.ts';
import { openHistory, type HistorySource } from '../history/source.ts';
import { findVersionCommit } from '../history/versions.ts';
import type { Fleet } from '../repository/fleet.ts';

interface FirstSnapshot {
  readonly id: Oid;
  readonly commit: Commit;
}

interface SnapshotSearch {
  readonly agent: string;
  /** A path in the agent's workspace. */
  readonly path: string;
  readonly key: LineKey;
  /** Where to start: at the snapshot that a decision names, else at the last one before a time, else at the newest. */
  readonly snapshot?: Oid | undefined;
  readonly time?: string | undefined;
}

/** An edit to a locked file is undone before the snapshot, so only the manifest has it, as a held change. */
async function findFirstHold({ store, head }: HistorySource, text: string): Promise<FirstSnapshot | undefined> {
  const quoted = JSON.stringify(text).slice(1, -1);
  let first: FirstSnapshot | undefined;
  for await (const [id, commit] of walkCommits(store, head)) {
    const manifest = await findTreeOid(store, commit.tree, 'manifest.json');
    if (!manifest || !(await store.readText(manifest)).includes(quoted)) break;
    first = { id, commit };
  }
  return first;
}

/** As in the inbox, this is the snapshot since which the line was there without a break. Moves are followed. */
export async function findFirstSnapshot(fleet: Fleet, search: SnapshotSearch): Promise<FirstSnapshot | undefined> {
  const { agent, path, key, snapshot, time } = search;
  const machine = await openHistory(fleet.context, fleet.root, agent);
  const named = snapshot && (await fleet.store.has(snapshot)) ? snapshot : undefined;
  const source = { ...machine, head: named ?? (time && (await findVersionCommit(machine, time))) ?? machine.head };
  for await (const { kind, step } of walkLineEdits(source, { path: getAgentFolder(agent) + path, key }))
    if (kind !== 'moved') return step;
  return findFirstHold(source, key.text);
}

export const toAgentWriter = (agent: string, first: FirstSnapshot | undefined): LineWriter => ({
  kind: 'agent',
  agent,
  time: first && getCommitTime(first.commit),
  isFirstSnapshot: first?.commit.parent.length === 0 || undefined,
});
