// Reads recent decisions from the fleet's history, which is the only place that keeps deployed ones.
import { z } from 'zod';
import {
  listSectionEvents,
  sectionEventSchema,
  type SectionEvent,
} from '../../../shared/review/rules/section-events.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { tryReadRecord, writeRecord } from '../../platform/disk/json.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { findTreeOid, getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import { readAddedDecisions, type DecisionRecord } from '../agents/decisions.ts';
import { getSequence, listCommitsSinceFork } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLocalFile } from '../repository/git-folder.ts';
import { parseTrailers } from '../repository/trailers.ts';

/** How far back the first read goes. Later reads add only the new commits to the cache. */
const MAX_COMMITS = 3_000;
const MAX_EVENTS = 2_000;

const pastEventSchema = sectionEventSchema.extend({
  agent: z.string(),
  /** The commit, which is also the id that `undo` takes. */
  action: z.string(),
  sequence: z.number(),
  time: z.string(),
  undoes: z.string().optional(),
  /** Identifies the text of the file that the steward reviewed. Accepts from one text are one occasion. */
  occasion: z.string(),
});
export type PastEvent = z.infer<typeof pastEventSchema>;

const cacheSchema = z.object({ tip: z.string(), events: z.array(pastEventSchema) });

async function findOccasion(store: GitStore, { name, decision }: DecisionRecord, event: SectionEvent): Promise<string> {
  const { snapshot } = decision;
  if (!snapshot || !(await store.has(snapshot))) return snapshot ?? name;
  return (await findTreeOid(store, (await store.readCommit(snapshot)).tree, `files/${event.file}`)) ?? snapshot;
}

async function readCommitEvents(store: GitStore, action: Oid, commit: Commit): Promise<PastEvent[]> {
  const { Action: kind, Undoes: undoes, Sequence: sequence = 0 } = parseTrailers(commit.message);
  const isUndo = undoes !== undefined && (await store.has(undoes));
  if (!isUndo && kind !== 'decision' && kind !== 'rule') return [];
  const origin = { action, sequence: Number(sequence), time: getCommitTime(commit), undoes };
  const events: PastEvent[] = [];
  for (const record of await readAddedDecisions(store, isUndo ? await store.readCommit(undoes) : commit, {}))
    for (const event of listSectionEvents(record.decision, isUndo))
      events.push({ ...event, ...origin, agent: record.agent, occasion: await findOccasion(store, record, event) });
  return events;
}

async function listRecentCommits(store: GitStore, tip: Oid): Promise<Map<Oid, Commit>> {
  const commits = new Map<Oid, Commit>();
  for await (const [id, commit] of walkCommits(store, tip, getSequence))
    if (commits.set(id, commit).size === MAX_COMMITS) break;
  return commits;
}

/** Newest first. */
export async function readPastEvents({ store, root }: Fleet): Promise<PastEvent[]> {
  const tip = await store.readRef(getBranchRef(MAIN_BRANCH));
  if (!tip) return [];
  const file = getLocalFile(root, 'section-events.json');
  const stored = tryReadRecord(cacheSchema, file);
  if (stored?.tip === tip) return stored.events;
  // Someone may have reset main with git.
  const cache = stored && (await store.contains(tip, stored.tip)) ? stored : undefined;
  const commits = await (cache ? listCommitsSinceFork(store, cache.tip, tip) : listRecentCommits(store, tip));
  const all = cache?.events ?? [];
  for (const [id, commit] of commits) all.push(...(await readCommitEvents(store, id, commit)));
  const events = all.toSorted((a, b) => b.sequence - a.sequence).slice(0, MAX_EVENTS);
  // Listing must also work on a disk that is full or read-only.
  tryOrUndefined(() => writeRecord(file, { tip, events }));
  return events;
}
