// Stores the steward's decisions. Each has its own file, so decisions from two computers merge without conflicts.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { problemOf } from '../../../shared/base/errors.ts';
import { groupBy } from '../../../shared/base/group-by.ts';
import { oncePer } from '../../../shared/base/memoize.ts';
import {
  agentFolder,
  decisionsFolder,
  RECORDS_FOLDER,
  SHARED_FOLDER,
} from '../../../shared/base/paths/fleet-layout.ts';
import { pathsUnder, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import { rejectionsAmong, type Rejection } from '../../../shared/review/inbox/rejection.ts';
import { plainName } from '../../../shared/runtimes/common/boot/host.ts';
import { decisionSchema, undoneAmong, type Decision, type Decisions } from '../../../shared/sync/steward/decision.ts';
import {
  fromReleasedDecision,
  fromReleasedRejection,
  releasedDecisionSchema,
  releasedRejectionSchema,
} from '../../../shared/sync/steward/format-1.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { parseRecord, toJson } from '../../platform/disk/json.ts';
import type { Commit } from '../../platform/git/formats.ts';
import type { Store } from '../../platform/git/store.ts';
import { filesChanged, oidAt } from '../../platform/git/walk.ts';
import { thisComputer } from '../repository/computer.ts';
import type { Fleet } from '../repository/fleet.ts';
import { lastGoodText } from '../repository/last-good.ts';

/** Format 1 kept rejections in a separate folder. */
const RECORD_FILE = /^\.steward\/agents\/([^/]+)\/(?:decisions|rejections)\/([^/]+)\.json$/;
const storedSchema = z.union([decisionSchema, releasedDecisionSchema, releasedRejectionSchema]);

const decisionFile = (agent: string, name: string): string => `${decisionsFolder(agent)}${name}.json`;

export interface DecisionRecord {
  readonly agent: string;
  readonly name: string;
  readonly file: string;
  readonly decision: Decision;
}

/** Returns undefined if the file is not a decision record. `files` are the fleet's files. */
export function readDecision(file: string, text: string, files: Files): DecisionRecord | undefined {
  const [, agent, name] = RECORD_FILE.exec(file) ?? [];
  if (!agent || !name) return undefined;
  const stored = parseRecord(storedSchema, text, file);
  if (stored.format === 2) return { agent, name, file, decision: stored };
  const surroundings = {
    name,
    isPending: (other: string) => decisionFile(agent, other) in files,
    sourceOf(path: string) {
      const [own, shared] = [agentFolder(agent) + path, SHARED_FOLDER + plainName(path)];
      return own in files || !(shared in files) ? own : shared;
    },
  };
  const decision =
    'entries' in stored ? fromReleasedRejection(stored, surroundings) : fromReleasedDecision(stored, surroundings);
  return { agent, name, file, decision };
}

export interface DamagedRecord {
  readonly agent: string;
  readonly file: string;
  /** The last valid version in the fleet's history, if there is one. It is used until the record is repaired. */
  readonly lastGood: string | undefined;
}

const inOrder = (a: DecisionRecord, b: DecisionRecord): number =>
  a.decision.sequence - b.decision.sequence || (a.name < b.name ? -1 : 1);

/** Collects damaged records, but throws on a record in a newer format. */
function readAll(store: Store, files: Files): { byAgent: Map<string, DecisionRecord[]>; damaged: DamagedRecord[] } {
  const damaged: DamagedRecord[] = [];
  const records = pathsUnder(files, RECORDS_FOLDER).flatMap((file) => {
    const read = (text: string | undefined): DecisionRecord | undefined =>
      text === undefined ? undefined : readDecision(file, text, files);
    try {
      return read(files[file]) ?? [];
    } catch (error) {
      if (problemOf(error).kind !== 'invalid') throw error;
      const lastGood = lastGoodText(store, file, read);
      damaged.push({ agent: RECORD_FILE.exec(file)?.[1] ?? '', file, lastGood });
      return read(lastGood) ?? [];
    }
  });
  return { byAgent: groupBy(records.toSorted(inOrder), ({ agent }) => agent), damaged };
}

const readerFor = oncePer((store: Store) => oncePer((files: Files) => readAll(store, files)));
const recordsIn = ({ store, files }: Fleet): ReturnType<typeof readAll> => readerFor(store)(files);

export const damagedRecords = (fleet: Fleet): readonly DamagedRecord[] => recordsIn(fleet).damaged;

export const recordsOf = (fleet: Fleet, agent: string): readonly DecisionRecord[] =>
  recordsIn(fleet).byAgent.get(agent) ?? [];

export const byName = (records: readonly DecisionRecord[]): Decisions =>
  records.map(({ name, decision }) => [name, decision]);

/** Reads the records that a commit added, as they were before any deployment. `files` are the fleet's files. */
export async function recordsAddedBy(store: Store, { tree, parent }: Commit, files: Files): Promise<DecisionRecord[]> {
  const before = parent[0] && (await oidAt(store, (await store.readCommit(parent[0])).tree, RECORDS_FOLDER));
  const records: DecisionRecord[] = [];
  for (const [file, old, blob] of await filesChanged(
    store,
    before,
    await oidAt(store, tree, RECORDS_FOLDER),
    RECORDS_FOLDER,
  )) {
    const text = !old && blob ? await store.readText(blob) : undefined;
    const record = text === undefined ? undefined : orNothing(() => readDecision(file, text, files));
    if (record) records.push(record);
  }
  return records;
}

/** A deployment removes a decision's effects, so a decision that has effects is not deployed yet. */
export const decisionsOf = (fleet: Fleet, agent: string): Decisions =>
  byName(recordsOf(fleet, agent).filter(({ decision }) => decision.effects));

/** Without `agent`, lists the rejections of all agents, including retired ones. */
export const rejectionsIn = (fleet: Fleet, agent?: string): Rejection[] =>
  (agent === undefined ? [...recordsIn(fleet).byAgent.keys()] : [agent]).flatMap((each) =>
    rejectionsAmong(each, byName(recordsOf(fleet, each))),
  );

export type NewDecision = Omit<Decision, 'format' | 'sequence' | 'time' | 'computer'>;

export function decisionEdit(fleet: Fleet, agent: string, made: NewDecision): Edits {
  const sequence = (recordsOf(fleet, agent).at(-1)?.decision.sequence ?? 0) + 1;
  const [time, computer] = [fleet.context.now().toISOString(), thisComputer(fleet.context)];
  const name = `${String(sequence).padStart(6, '0')}-${randomBytes(4).toString('hex')}`;
  return {
    [decisionFile(agent, name)]: toJson(decisionSchema.parse({ ...made, format: 2, sequence, time, computer })),
  };
}

/** Deletes each deployed decision. A rejection is kept, without its effects. */
function editsAfterDeploying(fleet: Fleet, agent: string): Edits {
  const records = recordsOf(fleet, agent);
  const undone = undoneAmong(byName(records));
  return Object.fromEntries(
    records.flatMap(({ name, file, decision }) => {
      if (!decision.effects && !undone.has(name)) return [];
      const stays = !undone.has(name) && rejectionsAmong(agent, [[name, decision]]).length > 0;
      const changes = decision.changes.filter(({ isWipe }) => !isWipe).map((change) => ({ ...change, keys: [] }));
      return [[file, stays ? toJson({ ...decision, changes, effects: undefined }) : null]];
    }),
  );
}

/** Removes the decisions that were deployed or had no effect. The fleet's history keeps them. */
export async function clearDecisions(fleet: Fleet, agents: readonly string[]): Promise<void> {
  const done = agents.flatMap((agent) => Object.entries(editsAfterDeploying(fleet, agent)));
  if (done.length > 0) await fleet.change(Object.fromEntries(done), 'Clear the decisions that were deployed');
}
