// Reconciles this computer's decisions with another computer's when main is merged. shared/review/inbox/concurrent.ts explains the rules.
import { groupBy } from '../../../shared/base/group-by.ts';
import { oncePer } from '../../../shared/base/memoize.ts';
import { isCurated } from '../../../shared/base/paths/fleet-layout.ts';
import { pickFiles, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import { reconcile, type Fleets, type Names } from '../../../shared/review/inbox/concurrent.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { homeFor, renderFor } from '../../../shared/sync/fleet/render.ts';
import { NO_EFFECTS, type Effects } from '../../../shared/sync/steward/decision.ts';
import type { Dispute } from '../../../shared/sync/steward/decision.ts';
import { toJson } from '../../platform/disk/json.ts';
import type { Oid } from '../../platform/git/formats.ts';
import type { Store } from '../../platform/git/store.ts';
import { oidAt } from '../../platform/git/walk.ts';
import { loadAgent } from '../agents/agent.ts';
import { byName, decisionEdit, recordsAddedBy, recordsOf, type DecisionRecord } from '../agents/decisions.ts';
import { commitsSince } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';

/** Reads the other computer's decisions from its commits, because deployed decisions are no longer in its files. */
async function recordsSince(store: Store, fork: Oid | undefined, tip: Oid, files: Files): Promise<DecisionRecord[]> {
  const records: DecisionRecord[] = [];
  for (const commit of (await commitsSince(store, fork, tip)).values())
    if (commit.parent.length < 2) records.push(...(await recordsAddedBy(store, commit, files)));
  return records;
}

/** Reads the files that these decisions are about, from the newest snapshot that any of them was based on. */
async function workspaceSeen(store: Store, records: readonly DecisionRecord[]): Promise<Files> {
  let newest: Oid | undefined;
  for (const snapshot of new Set(records.flatMap(({ decision }) => decision.snapshot ?? [])))
    if ((await store.has(snapshot)) && !(await store.contains(newest, snapshot))) newest = snapshot;
  const tree = newest && (await store.readCommit(newest)).tree;
  const files: Record<string, string> = {};
  for (const path of new Set(records.flatMap(({ decision }) => decision.changes.map((change) => change.path)))) {
    const blob = await oidAt(store, tree, `files/${path}`);
    if (blob) files[path] = await store.readText(blob);
  }
  return files;
}

export const curatedIn = ({ fork, ours, theirs }: Fleets): Fleets => ({
  fork: pickFiles(fork, isCurated),
  ours: pickFiles(ours, isCurated),
  theirs: pickFiles(theirs, isCurated),
});

export interface Fitted {
  readonly fleets: Fleets;
  readonly disputes: readonly Dispute[];
  /** Updates the decision records. Call it after the records of both sides are in the fleet. */
  writeRecords(): void;
}

function namesFor(fleet: Fleet, agent: string, fork: Files): Names {
  const profile = profileFor(agentConfig(fleet.config, agent).runtime);
  const sourcesIn = oncePer(
    (files: Files) => renderFor(agent, { files, blockModes: fleet.blockModes }, profile).sources,
  );
  return {
    sourceOf: (path) => sourcesIn(fork)[path] ?? sourcesIn(fleet.files)[path] ?? homeFor(agent, path),
    pathsIn: (files) => new Map(Object.entries(sourcesIn(files)).map(([path, source]) => [source, path])),
  };
}

/** `given` contains all files of each fleet. The returned fleets contain only their curated files. */
export async function fitDecisions(fleet: Fleet, given: Fleets, fork: Oid | undefined, tip: Oid): Promise<Fitted> {
  const unseen = Object.keys(fleet.config.agents).flatMap((agent) =>
    recordsOf(fleet, agent).filter(({ file, decision }) => decision.effects && !(file in given.fork)),
  );
  const theirs = unseen.length > 0 ? await recordsSince(fleet.store, fork, tip, given.theirs) : [];

  let fleets = curatedIn(given);
  const [rewritten, added] = [new Array<Edits>(), new Map<string, Effects>()];
  for (const [agent, own] of groupBy(unseen, (record) => record.agent)) {
    const others = theirs.filter((record) => record.agent === agent);
    const workspace = await workspaceSeen(fleet.store, [...own, ...others]);
    const {
      base: patches,
      disputes,
      ...result
    } = reconcile(fleets, byName(own), byName(others), workspace, namesFor(fleet, agent, given.fork));
    ({ fleets } = result);
    // A linked folder gets its deployment before the remote does. In that case its base already has these lines.
    const { pending } = await loadAgent(fleet, agent);
    const base = pending.some(([, { effects }]) => effects?.base.length) ? patches : undefined;
    for (const { file, decision } of base ? own : [])
      if (decision.effects?.base.length)
        rewritten.push({ [file]: toJson({ ...decision, effects: { ...decision.effects, base: [] } }) });
    if (base?.length || disputes.length > 0)
      added.set(agent, { ...NO_EFFECTS, base: [...(base ?? [])], reopened: [...disputes] });
  }
  return {
    fleets,
    disputes: [...added].flatMap(([agent, { reopened }]) => reopened.map(({ path }) => ({ agent, path }))),
    writeRecords() {
      for (const edits of rewritten) fleet.write(edits);
      for (const [agent, effects] of added)
        fleet.write(decisionEdit(fleet, agent, { action: 'merge', how: 'rule', changes: [], effects }));
    },
  };
}
