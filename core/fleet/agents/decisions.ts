// Stores the steward's decisions. Each has its own file, so decisions from two computers merge without conflicts.
import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { groupBy } from '../../../shared/base/collections.ts';
import { toProblem } from '../../../shared/base/errors.ts';
import { memoizeWeak } from '../../../shared/base/memoize.ts';
import { listPathsInFolder, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import {
  getAgentFolder,
  getDecisionsFolder,
  RECORDS_FOLDER,
  SHARED_FOLDER,
} from '../../../shared/base/paths/fleet-layout.ts';
import { listPastRejections, type PastRejection } from '../../../shared/review/inbox/past-rejections.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import {
  decisionSchema,
  getUndoneNames,
  type Decision,
  type NamedDecisions,
} from '../../../shared/sync/steward/decision.ts';
import {
  format1DecisionSchema,
  format1RejectionSchema,
  upgradeFormat1Decision,
  upgradeFormat1Rejection,
} from '../../../shared/sync/steward/format-1.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { parseRecord, toJson } from '../../platform/disk/json.ts';
import type { Commit } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { listAddedRecords } from '../repository/actions.ts';
import { getThisComputer } from '../repository/computer.ts';
import type { Fleet } from '../repository/fleet.ts';
import { findLastValidText } from '../repository/last-valid.ts';

/** Format 1 kept rejections in a separate folder. */
const DECISION_FILE_PATTERN = /^\.steward\/agents\/([^/]+)\/(?:decisions|rejections)\/([^/]+)\.json$/;
const storedDecisionSchema = z.union([decisionSchema, format1DecisionSchema, format1RejectionSchema]);

const getDecisionFile = (agent: string, name: string): string => `${getDecisionsFolder(agent)}${name}.json`;

export interface DecisionRecord {
  readonly agent: string;
  readonly name: string;
  readonly file: string;
  readonly decision: Decision;
}

/** Returns undefined if the file is not a decision record. `files` are the fleet's files. */
export function parseDecisionRecord(file: string, text: string, files: Files): DecisionRecord | undefined {
  const [, agent, name] = DECISION_FILE_PATTERN.exec(file) ?? [];
  if (!agent || !name) return undefined;
  const stored = parseRecord(storedDecisionSchema, text, file);
  if (stored.format === 2) return { agent, name, file, decision: stored };
  const context = {
    name,
    isPending: (other: string) => getDecisionFile(agent, other) in files,
    getSource(path: string) {
      const [agentFile, sharedFile] = [getAgentFolder(agent) + path, SHARED_FOLDER + stripHomePrefix(path)];
      return agentFile in files || !(sharedFile in files) ? agentFile : sharedFile;
    },
  };
  const decision =
    'entries' in stored ? upgradeFormat1Rejection(stored, context) : upgradeFormat1Decision(stored, context);
  return { agent, name, file, decision };
}

interface ParsedRecords {
  readonly byAgent: Map<string, DecisionRecord[]>;
  /** `lastGood` is the last valid version in the fleet's history, if there is one. It is used until the record is repaired. */
  readonly damaged: { readonly agent: string; readonly file: string; readonly lastGood: string | undefined }[];
}

const compareBySequence = (a: DecisionRecord, b: DecisionRecord): number =>
  a.decision.sequence - b.decision.sequence || (a.name < b.name ? -1 : 1);

/** Collects damaged records, but throws on a record in a newer format. */
function parseDecisionRecords(store: GitStore, files: Files): ParsedRecords {
  const damaged: ParsedRecords['damaged'] = [];
  const records = listPathsInFolder(files, RECORDS_FOLDER).flatMap((file) => {
    const read = (text: string | undefined): DecisionRecord | undefined =>
      text === undefined ? undefined : parseDecisionRecord(file, text, files);
    try {
      return read(files[file]) ?? [];
    } catch (error) {
      if (toProblem(error).kind !== 'invalid') throw error;
      const lastGood = findLastValidText(store, file, read);
      damaged.push({ agent: DECISION_FILE_PATTERN.exec(file)?.[1] ?? '', file, lastGood });
      return read(lastGood) ?? [];
    }
  });
  return { byAgent: groupBy(records.toSorted(compareBySequence), ({ agent }) => agent), damaged };
}

const getCachedParser = memoizeWeak((store: GitStore) =>
  memoizeWeak((files: Files) => parseDecisionRecords(store, files)),
);
const readDecisionRecords = ({ store, files }: Fleet): ParsedRecords => getCachedParser(store)(files);

export const listDamagedDecisions = (fleet: Fleet): ParsedRecords['damaged'] => readDecisionRecords(fleet).damaged;

export const listDecisionRecords = (fleet: Fleet, agent: string): readonly DecisionRecord[] =>
  readDecisionRecords(fleet).byAgent.get(agent) ?? [];

export const toNamedDecisions = (records: readonly DecisionRecord[]): NamedDecisions =>
  records.map(({ name, decision }) => [name, decision]);

/** Reads the records that a commit added, as they were before any deployment. `files` are the fleet's files. */
export async function readAddedDecisions(store: GitStore, commit: Commit, files: Files): Promise<DecisionRecord[]> {
  const records: DecisionRecord[] = [];
  for (const [file, blob] of await listAddedRecords(store, commit)) {
    const text = await store.readText(blob);
    const record = tryOrUndefined(() => parseDecisionRecord(file, text, files));
    if (record) records.push(record);
  }
  return records;
}

/** A decision's `effects` are removed from its record once it is deployed. */
export const listUndeployedDecisions = (fleet: Fleet, agent: string): NamedDecisions =>
  toNamedDecisions(listDecisionRecords(fleet, agent).filter(({ decision }) => decision.effects));

/** Without `agent`, lists the rejections of all agents, including retired ones. */
export const listFleetRejections = (fleet: Fleet, agent?: string): PastRejection[] =>
  (agent === undefined ? [...readDecisionRecords(fleet).byAgent.keys()] : [agent]).flatMap((each) =>
    listPastRejections(each, toNamedDecisions(listDecisionRecords(fleet, each))),
  );

export type NewDecision = Omit<Decision, 'format' | 'sequence' | 'time' | 'computer'>;

export function createDecisionEdit(fleet: Fleet, agent: string, newDecision: NewDecision): Edits {
  const sequence = (listDecisionRecords(fleet, agent).at(-1)?.decision.sequence ?? 0) + 1;
  const [time, computer] = [fleet.context.now().toISOString(), getThisComputer(fleet.context)];
  const name = `${String(sequence).padStart(6, '0')}-${randomBytes(4).toString('hex')}`;
  return {
    [getDecisionFile(agent, name)]: toJson(
      decisionSchema.parse({ ...newDecision, format: 2, sequence, time, computer }),
    ),
  };
}

/** Deletes each deployed decision. A rejection is kept without its effects, and so is an undo that standing rules must respect. */
function getCleanupEdits(fleet: Fleet, agent: string): Edits {
  const records = listDecisionRecords(fleet, agent);
  const undone = getUndoneNames(toNamedDecisions(records));
  return Object.fromEntries(
    records.flatMap(({ name, file, decision }) => {
      if (!decision.effects && !undone.has(name)) return [];
      const isRejection = !undone.has(name) && listPastRejections(agent, [[name, decision]]).length > 0;
      const isKept = isRejection || decision.returned !== undefined;
      const changes = decision.changes.filter(({ isWipe }) => !isWipe).map((change) => ({ ...change, keys: [] }));
      return [[file, isKept ? toJson({ ...decision, changes, effects: undefined }) : null]];
    }),
  );
}

/** Removes the decisions that were deployed or had no effect. The fleet's history keeps them. */
export async function clearDeployedDecisions(fleet: Fleet, agents: readonly string[]): Promise<void> {
  const edits = agents.flatMap((agent) => Object.entries(getCleanupEdits(fleet, agent)));
  if (edits.length > 0) await fleet.commitEdits(Object.fromEntries(edits), 'Clear the decisions that were deployed');
}
