// Each decision is a file of its own, so that two computers' decisions merge without touching.
import { z } from 'zod';
import { plainName } from '../../shared/boot/host.ts';
import { problemOf, type Problem } from '../../shared/errors.ts';
import { pathsUnder, type Files } from '../../shared/files/paths.ts';
import { agentFolder, decisionsFolder, RECORDS_FOLDER, SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import { groupBy } from '../../shared/group-by.ts';
import { oncePer } from '../../shared/memoised.ts';
import { decisionSchema, type Decision, type Decisions } from '../../shared/review/decision.ts';
import {
  fromReleasedDecision,
  fromReleasedRejection,
  releasedDecisionSchema,
  releasedRejectionSchema,
} from '../../shared/review/format-1.ts';
import { orNothing } from '../disk/errors.ts';
import { parseRecord } from '../disk/json.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Commit } from '../git/formats.ts';
import type { Store } from '../git/store.ts';
import { filesChanged, oidAt } from '../git/walk.ts';

/** Format 1 kept rejections in a folder of their own. */
const RECORD_FILE = /^\.steward\/agents\/([^/]+)\/(?:decisions|rejections)\/([^/]+)\.json$/;
const storedSchema = z.union([decisionSchema, releasedDecisionSchema, releasedRejectionSchema]);

export const decisionFile = (agent: string, name: string): string => `${decisionsFolder(agent)}${name}.json`;

export interface DecisionRecord {
  readonly agent: string;
  readonly name: string;
  readonly file: string;
  readonly decision: Decision;
}

/** Undefined for a file that is no decision. `files` are the fleet's. */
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

export interface DamagedRecord extends Problem {
  readonly agent: string;
}

const inOrder = (a: DecisionRecord, b: DecisionRecord): number =>
  a.decision.sequence - b.decision.sequence || (a.name < b.name ? -1 : 1);

/** A damaged one is passed over, which only leaves its changes undecided. One of a newer format is refused. */
const recordsIn = oncePer((files: Files) => {
  const [records, damaged] = [new Array<DecisionRecord>(), new Array<DamagedRecord>()];
  for (const file of pathsUnder(files, RECORDS_FOLDER)) {
    try {
      const record = readDecision(file, files[file] ?? '', files);
      if (record) records.push(record);
    } catch (error) {
      if (problemOf(error).kind !== 'invalid') throw error;
      damaged.push({
        kind: 'invalid',
        agent: RECORD_FILE.exec(file)?.[1] ?? '',
        message: `The record of a decision is damaged: ${file}.`,
        next: 'Delete that file. If the decision was not deployed yet, its changes are in the inbox again.',
      });
    }
  }
  return { byAgent: groupBy(records.toSorted(inOrder), ({ agent }) => agent), damaged };
});

export const damagedRecords = ({ files }: Fleet): readonly DamagedRecord[] => recordsIn(files).damaged;

export const recordsOf = ({ files }: Fleet, agent: string): readonly DecisionRecord[] =>
  recordsIn(files).byAgent.get(agent) ?? [];

export const byName = (records: readonly DecisionRecord[]): Decisions =>
  records.map(({ name, decision }) => [name, decision]);

export const agentsWithRecords = ({ files }: Fleet): string[] => [...recordsIn(files).byAgent.keys()];

/** The records that a commit adds, as they were before any deployment. `files` are the fleet's. */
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
