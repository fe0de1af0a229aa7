// Two computers can decide on the same file before they sync. Merging their fleets line by line would then bring back
// rejected lines, duplicate accepted ones, or reorder them. So the decisions are reconciled first. Where they disagree,
// the stricter decision wins, and the other becomes a held change in the inbox.
import { groupBy } from '../../base/collections.ts';
import { diffFiles, pickByKey, withEdits, type Files, type FileText } from '../../base/paths/files.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getUnitTexts, hasSameLines, isSameContent } from '../../base/text/units.ts';
import { getRenamedSource } from '../../sync/fleet/render.ts';
import { holdEdit, type HeldChange } from '../../sync/merge/held-changes.ts';
import { restoreWipedLines } from '../../sync/merge/held-wipes.ts';
import { getMergedFiles, mergeFleets } from '../../sync/merge/merge-files.ts';
import { createFilePatch, withPatches, type FilePatch } from '../../sync/merge/patch.ts';
import { dropRejected } from '../../sync/merge/rebase.ts';
import { renderAccepted } from '../../sync/merge/render-rows.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import { findKeyedChanges, getFileChangeKey, type KeyedChanges } from '../../sync/steward/change-keys.ts';
import type { NamedDecisions } from '../../sync/steward/decision.ts';
import { rejectRows } from './decide.ts';
import {
  findOverruled,
  getDecidedPaths,
  getRejectedEdits,
  listChangeDecisions,
  type ChangeDecision,
  type ComputerSide,
} from './overruled.ts';
import { startAfterReopening } from './reopened.ts';

/** The fleet's files at the common ancestor (`fork`), on this computer, and on the other one. */
export type DivergedFleets = Readonly<Record<'fork' | 'ours' | 'theirs', Files>>;
/** `accepted` is the fork plus only the changes accepted here. `acceptedThere` is the same for the other computer. */
type FleetVersions = DivergedFleets & { readonly accepted: Files; readonly acceptedThere: Files };

export interface ReconcileResult {
  /** Merge these instead of the real fleets. */
  readonly fleets: DivergedFleets;
  /** If set, this replaces all of this computer's edits to the agent's base. */
  readonly base?: readonly FilePatch[];
  readonly disputes: readonly HeldChange[];
}

/** A wiped file does not show the order of the agent's lines, so use the text that rejecting the wipe restores. */
function withoutRejectedWipes(workspace: Files, decided: readonly ChangeDecision[]): Files {
  let files = workspace;
  for (const decision of new Set(decided.map((each) => each.decision)))
    for (const edit of getRejectedEdits(decision, 'unwipe'))
      files = withEdits(files, { [edit.path]: restoreWipedLines(edit.seen, files[edit.path], edit) });
  return files;
}

function findRowsByKeys({ changes, groups }: KeyedChanges, keys: ReadonlySet<string>): Set<MergeRow> {
  return groups.withHeadings(
    changes.flatMap((change) => (change.keys.some((key) => keys.has(key)) ? change.rows : [])),
  );
}

/** Removes from `text` the changes since `fork` that have one of the keys. */
function removeChanges(path: string, fork: FileText, text: FileText, keys: ReadonlySet<string>): FileText {
  if (text === undefined) return keys.has(getFileChangeKey('delete', path)) ? fork : undefined;
  const changes = findKeyedChanges(path, fork, text);
  const rejections = rejectRows(path, changes.merge, [...findRowsByKeys(changes, keys)]);
  if (rejections.length === 0) return text;
  const remaining = dropRejected(fork ?? '', text, rejections);
  return fork === undefined && getUnitTexts(remaining).length === 0 ? undefined : remaining;
}

class Reconciliation {
  readonly disputes: HeldChange[] = [];

  constructor(public fleets: FleetVersions) {}

  #set(side: keyof FleetVersions, source: string, text: string | undefined): void {
    this.fleets = { ...this.fleets, [side]: withEdits(this.fleets[side], { [source]: text ?? null }) };
  }

  /** Removes from one side's fleet whatever these decisions added to it. */
  overrule(side: ComputerSide | 'accepted', overruled: readonly ChangeDecision[]): void {
    for (const { change } of overruled.filter((each) => each.change.kind === 'rename')) {
      const renamed = getRenamedSource(change.source, change.path);
      const text = this.fleets[side][renamed];
      if (text === undefined || change.source in this.fleets[side]) continue;
      this.#set(side, change.source, text);
      this.#set(side, renamed, undefined);
    }
    const additions = overruled.flatMap(({ decision, change }) => {
      const wording = decision.wording ?? { [change.source]: change.keys };
      return Object.entries(wording).map(([source, keys]) => ({ source, keys, change }));
    });
    for (const [source, own] of groupBy(additions, (each) => each.source)) {
      const [text, path] = [this.fleets[side][source], own[0]?.change.path ?? ''];
      const remaining = removeChanges(path, this.fleets.fork[source], text, new Set(own.flatMap(({ keys }) => keys)));
      this.#set(side, source, remaining);
      if (side !== 'accepted' && remaining !== text && own.some(({ change }) => change.source === source))
        this.disputes.push(holdEdit(shortHash(remaining, text), 'dispute', path, remaining, text));
    }
    if (side === 'accepted') return;
    // Shared text was never in the agent's own fleet file, so the agent's original change is held instead.
    for (const { action, effects } of new Set(overruled.map(({ decision }) => decision)))
      if (action === 'share')
        for (const hold of effects?.discarded ?? []) this.disputes.push({ ...hold, cause: 'dispute' });
  }

  /**
   * Repeats this computer's accepts on top of the other's fleet, except for changes that the other has decided. A
   * change that no longer fits there is left out, so it returns to the inbox.
   */
  acceptAgain(sources: ReadonlyMap<string, string>, theirKeys: ReadonlySet<string>, workspace: Files): void {
    const { fork, accepted, acceptedThere, theirs } = this.fleets;
    const [baseEdits, theirEdits] = [new Map<string, string | null>(), new Map<string, string | null>()];
    for (const [path, source] of sources) {
      // The other computer accepted lines in this file, but the agent has deleted the file since.
      const isDeletedSince =
        !(source in accepted) && !(path in workspace) && isSameContent(theirs[source], acceptedThere[source]);
      if (isDeletedSince && source in fork) baseEdits.set(source, theirs[source] ?? null);
      if (accepted[source] === undefined) continue;
      const own = findKeyedChanges(path, fork[source], accepted[source]);
      const openKeys = new Set(own.changes.flatMap(({ keys }) => (keys.some((key) => theirKeys.has(key)) ? [] : keys)));
      const isThere = theirs[source] !== undefined || fork[source] === undefined;
      const [text, usedKeys] = isThere
        ? applyInWorkspaceOrder(path, fork[source], theirs[source], workspace[path], openKeys)
        : [];
      const rows = findRowsByKeys(own, new Set([...theirKeys, ...(usedKeys ?? [])]));
      if (usedKeys?.length) theirEdits.set(source, text ?? null);
      if (rows.size > 0) {
        const { text: remaining } = renderAccepted(own.merge, rows);
        baseEdits.set(source, hasSameLines(remaining, accepted[source]) ? accepted[source] : remaining);
      }
    }
    const merges = mergeFleets({
      base: withEdits(fork, Object.fromEntries(baseEdits)),
      work: accepted,
      approved: withEdits(theirs, Object.fromEntries(theirEdits)),
    });
    this.fleets = { ...this.fleets, fork: accepted, theirs: getMergedFiles(merges) };
  }
}

/** Adds the changes that have only `openKeys` to their file, in the agent's order. Also returns the keys it used. */
function applyInWorkspaceOrder(
  path: string,
  fork: string | undefined,
  theirs: string | undefined,
  workspace: string | undefined,
  openKeys: ReadonlySet<string>,
): [text: string, usedKeys: string[]] {
  const live = findKeyedChanges(path, theirs, workspace ?? theirs);
  const inFork = new Set(getUnitTexts(fork ?? ''));
  // A line must not bring back a heading that the other computer has removed or moved.
  const bringsOldHeading = (rows: readonly MergeRow[]): boolean =>
    [...live.groups.withHeadings(rows)].some((row) => row.change === 'add' && row.work?.level && inFork.has(row.text));
  const applicable = live.changes.filter(
    ({ rows, keys }) => keys.length > 0 && keys.every((key) => openKeys.has(key)) && !bringsOldHeading(rows),
  );
  const { text } = renderAccepted(live.merge, live.groups.withHeadings(applicable.flatMap(({ rows }) => rows)));
  return [text, applicable.flatMap(({ keys }) => keys)];
}

/** Maps one agent's files between workspace paths and fleet paths. */
export interface AgentPathMap {
  getSource(path: string): string;
  /** Maps the fleet path of each file that this agent gets to its workspace path. */
  getPaths(fleet: Files): Map<string, string>;
}

/**
 * Reconciles the decisions on one agent. `ours` and `theirs` are the decisions that only one computer has. `workspace`
 * is the newer of the two computers' snapshots. Pass content files only.
 */
export function reconcileDecisions(
  diverged: DivergedFleets,
  allOurs: NamedDecisions,
  allTheirs: NamedDecisions,
  workspace: Files,
  pathMap: AgentPathMap,
): ReconcileResult {
  const { ours, theirs, reopened } = startAfterReopening(allOurs, allTheirs);
  const fleets = { ...diverged, fork: pickByKey(diverged.fork, (source) => !reopened.includes(source)) };
  const decided = {
    ours: listChangeDecisions(ours, fleets.fork, fleets.theirs),
    theirs: listChangeDecisions(theirs, fleets.fork, fleets.ours),
  };
  const theirPaths = new Set(decided.theirs.flatMap(getDecidedPaths));
  const getBasePatches = (decisions: NamedDecisions): FilePatch[] =>
    decisions.flatMap(([, { effects }]) => effects?.base ?? []);
  const applyAccepted = (decisions: NamedDecisions): Files =>
    withPatches(
      fleets.fork,
      getBasePatches(decisions).map((patch) => ({ ...patch, path: pathMap.getSource(patch.path) })),
    );
  const sources = new Map(getBasePatches(ours).map(({ path }) => [path, pathMap.getSource(path)]));
  const isContested =
    reopened.length > 0 ||
    [...sources].some(([path, source]) => theirPaths.has(path) || fleets.fork[source] !== fleets.theirs[source]);

  const [accepted, acceptedThere] = [applyAccepted(ours), applyAccepted(theirs)];
  const reconciliation = new Reconciliation({ ...fleets, accepted, acceptedThere });
  const overruled = findOverruled(decided, { ours, theirs });
  reconciliation.overrule('theirs', overruled.theirs);
  reconciliation.overrule('ours', overruled.ours);
  if (!isContested && overruled.ours.length === 0)
    return { fleets: reconciliation.fleets, disputes: reconciliation.disputes };

  reconciliation.overrule('accepted', overruled.ours);
  const before = reconciliation.fleets.theirs;
  const relevant = decided.theirs.filter(
    ({ decision, change }) => decision.action !== 'record' || sources.has(change.path),
  );
  const theirKeys = new Set(relevant.flatMap(({ change }) => change.keys));
  reconciliation.acceptAgain(sources, theirKeys, withoutRejectedWipes(workspace, [...decided.theirs, ...decided.ours]));
  const after = reconciliation.fleets.theirs;
  const paths = new Map([...pathMap.getPaths(before), ...pathMap.getPaths(after)]);
  const base = Object.entries(diffFiles(before, after)).flatMap(([source, text]) => {
    const path = paths.get(source);
    return path === undefined ? [] : createFilePatch(path, before[source], text ?? undefined);
  });
  return { fleets: reconciliation.fleets, base, disputes: reconciliation.disputes };
}
