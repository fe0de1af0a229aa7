// Fits this computer's decisions to those of the other, when main is merged. The reasoning is in shared/review/concurrent.ts.
import type { Edits, Files } from '../../shared/files/paths.ts';
import { groupBy } from '../../shared/group-by.ts';
import { reconcile, type Fleets } from '../../shared/review/concurrent.ts';
import { NO_EFFECTS, type Effects } from '../../shared/review/decision.ts';
import type { Dispute } from '../../shared/review/dispute.ts';
import { toJson } from '../disk/json.ts';
import { commitsSince } from '../fleet/actions.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Oid } from '../git/formats.ts';
import type { Store } from '../git/store.ts';
import { oidAt } from '../git/walk.ts';
import { decisionEdit } from './decisions.ts';
import { byName, recordsAddedBy, recordsOf, type DecisionRecord } from './records.ts';

/** A deployed decision has left the fleet's files, so the other computer's are read from its commits. */
async function recordsSince(store: Store, fork: Oid | undefined, tip: Oid, files: Files): Promise<DecisionRecord[]> {
  const records: DecisionRecord[] = [];
  for (const commit of (await commitsSince(store, fork, tip)).values())
    if (commit.parent.length < 2) records.push(...(await recordsAddedBy(store, commit, files)));
  return records;
}

/** The files that were decided on, as the newest of the snapshots behind these decisions has them. */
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

export interface Fitted {
  readonly fleets: Fleets;
  readonly disputes: readonly Dispute[];
  /** Writes what that means for the records. Call it once the fleet has both sides'. */
  writeRecords(): void;
}

export async function fitDecisions(fleet: Fleet, given: Fleets, fork: Oid | undefined, tip: Oid): Promise<Fitted> {
  const unseen = (agent: string): DecisionRecord[] =>
    recordsOf(fleet, agent).filter(({ file, decision }) => decision.effects && !(file in given.fork));
  const hasUnseen = Object.keys(fleet.config.agents).some((agent) => unseen(agent).length > 0);
  const theirs = hasUnseen ? await recordsSince(fleet.store, fork, tip, given.theirs) : [];

  let fleets = given;
  const [rewritten, added] = [new Array<Edits>(), new Map<string, Effects>()];
  for (const [agent, others] of groupBy(theirs, (record) => record.agent)) {
    const own = unseen(agent);
    if (own.length === 0) continue;
    const result = reconcile(
      fleets,
      byName(own),
      byName(others),
      await workspaceSeen(fleet.store, [...own, ...others]),
    );
    ({ fleets } = result);
    for (const { file, decision } of own) {
      const { effects = NO_EFFECTS } = decision;
      const base = effects.base.filter(({ path }) => !result.paths.includes(path));
      if (base.length < effects.base.length)
        rewritten.push({ [file]: toJson({ ...decision, effects: { ...effects, base } }) });
    }
    if (result.base.length + result.disputes.length > 0)
      added.set(agent, { ...NO_EFFECTS, base: [...result.base], reopened: [...result.disputes] });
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
