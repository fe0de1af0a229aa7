// Reconciles this computer's decisions with another computer's when main is merged. shared/review/inbox/concurrent.ts explains the rules.
import { groupBy } from '../../../shared/base/collections.ts';
import { memoizeWeak } from '../../../shared/base/memoize.ts';
import { pickByKey, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { reconcileDecisions, type AgentPathMap, type DivergedFleets } from '../../../shared/review/inbox/concurrent.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { getNewFileSource, renderWorkspace } from '../../../shared/sync/fleet/render.ts';
import { NO_EFFECTS, type DecisionEffects, type Dispute } from '../../../shared/sync/steward/decision.ts';
import { toJson } from '../../platform/disk/json.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { GitStore } from '../../platform/git/store.ts';
import { findTreeOid } from '../../platform/git/walk.ts';
import { loadAgent } from '../agents/agent.ts';
import {
  createDecisionEdit,
  listDecisionRecords,
  readAddedDecisions,
  toNamedDecisions,
  type DecisionRecord,
} from '../agents/decisions.ts';
import { listCommitsSinceFork } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';

/** Reads the files that these decisions are about, from the newest snapshot that any of them was based on. */
async function readReviewedFiles(store: GitStore, records: readonly DecisionRecord[]): Promise<Files> {
  let newest: Oid | undefined;
  for (const snapshot of new Set(records.flatMap(({ decision }) => decision.snapshot ?? [])))
    if ((await store.has(snapshot)) && !(await store.contains(newest, snapshot))) newest = snapshot;
  const tree = newest && (await store.readCommit(newest)).tree;
  const files: Record<string, string> = {};
  for (const path of new Set(records.flatMap(({ decision }) => decision.changes.map((change) => change.path)))) {
    const blob = await findTreeOid(store, tree, `files/${path}`);
    if (blob) files[path] = await store.readText(blob);
  }
  return files;
}

export const pickContentFiles = ({ fork, ours, theirs }: DivergedFleets): DivergedFleets => ({
  fork: pickByKey(fork, isContentFile),
  ours: pickByKey(ours, isContentFile),
  theirs: pickByKey(theirs, isContentFile),
});

export interface ReconciledDecisions {
  readonly fleets: DivergedFleets;
  readonly disputes: readonly Dispute[];
  /** Updates the decision records. Call it after the records of both sides are in the fleet. */
  writeRecords(): void;
}

function createPathMapping(fleet: Fleet, agent: string, fork: Files): AgentPathMap {
  const profile = getProfile(getAgentConfig(fleet.config, agent).runtime);
  const getSources = memoizeWeak(
    (files: Files) => renderWorkspace(agent, { files, blockModes: fleet.blockModes }, profile).sources,
  );
  return {
    getSource: (path) => getSources(fork)[path] ?? getSources(fleet.files)[path] ?? getNewFileSource(agent, path),
    getPaths: (files) => new Map(Object.entries(getSources(files)).map(([path, source]) => [source, path])),
  };
}

/** `input` contains all files of each fleet. The returned fleets contain only their content files. */
export async function reconcileFleetDecisions(
  fleet: Fleet,
  input: DivergedFleets,
  fork: Oid | undefined,
  tip: Oid,
): Promise<ReconciledDecisions> {
  const ourRecords = Object.keys(fleet.config.agents).flatMap((agent) =>
    listDecisionRecords(fleet, agent).filter(({ file, decision }) => decision.effects && !(file in input.fork)),
  );
  // The other computer's decisions are read from its commits, because deployed ones are no longer in its files.
  const theirRecords: DecisionRecord[] = [];
  if (ourRecords.length > 0)
    for (const commit of (await listCommitsSinceFork(fleet.store, fork, tip)).values())
      if (commit.parent.length < 2) theirRecords.push(...(await readAddedDecisions(fleet.store, commit, input.theirs)));

  let fleets = pickContentFiles(input);
  const [rewritten, mergeEffects] = [new Array<Edits>(), new Map<string, DecisionEffects>()];
  for (const [agent, records] of groupBy(ourRecords, (record) => record.agent)) {
    const others = theirRecords.filter((record) => record.agent === agent);
    const workspace = await readReviewedFiles(fleet.store, [...records, ...others]);
    const paths = createPathMapping(fleet, agent, input.fork);
    const result = reconcileDecisions(fleets, toNamedDecisions(records), toNamedDecisions(others), workspace, paths);
    const { disputes } = result;
    ({ fleets } = result);
    // A linked folder gets its deployment before the remote does. In that case its base already has these lines.
    const { pending } = await loadAgent(fleet, agent);
    const base = pending.some(([, { effects }]) => effects?.base.length) ? result.base : undefined;
    for (const { file, decision } of base ? records : [])
      if (decision.effects?.base.length)
        rewritten.push({ [file]: toJson({ ...decision, effects: { ...decision.effects, base: [] } }) });
    if (base?.length || disputes.length > 0)
      mergeEffects.set(agent, { ...NO_EFFECTS, base: [...(base ?? [])], reopened: [...disputes] });
  }
  return {
    fleets,
    disputes: [...mergeEffects].flatMap(([agent, { reopened }]) => reopened.map(({ path }) => ({ agent, path }))),
    writeRecords() {
      for (const edits of rewritten) fleet.write(edits);
      for (const [agent, effects] of mergeEffects)
        fleet.write(createDecisionEdit(fleet, agent, { action: 'merge', how: 'rule', changes: [], effects }));
    },
  };
}
