// Two computers can decide on the same file before either has heard of the other. Merging their fleets line by line would
// then revive rejected lines, double accepted ones, or put them in an order that the agent never wrote.
// So the decisions are fitted together first. Where they disagree, the stricter stands, and the other waits in the inbox.
import { withEdits, type Files } from '../files/paths.ts';
import { groupBy } from '../group-by.ts';
import { holdOf, type Hold } from '../sync/holds.ts';
import { liveText, take } from '../sync/layout.ts';
import { applyPatch, patchOf, type Patch } from '../sync/patch.ts';
import { rebase } from '../sync/rebase.ts';
import type { Row } from '../sync/rows.ts';
import { shortHash } from '../text/hash.ts';
import { sameLines, unitTexts } from '../text/units.ts';
import { verdictsOnRows } from './decide.ts';
import { undoneAmong, type DecidedChange, type Decision, type Decisions } from './decision.ts';
import { changesBetween, keyOfFile, type KeyedChanges } from './keys.ts';

/** The fleet's files where the two computers parted, and as each has them now. */
export type Fleets = Readonly<Record<'fork' | 'ours' | 'theirs', Files>>;
type Side = 'ours' | 'theirs';

export interface Reconciled {
  /** To be merged in place of the real ones. */
  readonly fleets: Fleets;
  /** The workspace's files for which `base` takes the place of this computer's own edits to the agent's base. */
  readonly paths: readonly string[];
  readonly base: readonly Patch[];
  readonly disputes: readonly Hold[];
}

interface Ruled {
  readonly decision: Decision;
  readonly change: DecidedChange;
}

const STRICTNESS: Partial<Record<Decision['action'], number>> = { accept: 0, edit: 1, both: 1, share: 1, reject: 2 };
const strictness = ({ decision }: Ruled): number => STRICTNESS[decision.action] ?? 0;
const pathsOf = ({ change }: Ruled): string[] => [change.path, change.renamedFrom ?? change.path];

function standing(decisions: Decisions): Ruled[] {
  const undone = undoneAmong(decisions);
  return decisions.flatMap(([name, decision]) =>
    undone.has(name) ? [] : decision.changes.map((change) => ({ decision, change })),
  );
}

const keysIn = (ruled: readonly Ruled[]): Set<string> => new Set(ruled.flatMap(({ change }) => change.keys));

function rowsWith({ changes, groups }: KeyedChanges, keys: ReadonlySet<string>): Set<Row> {
  return groups.withHeadings(
    changes.flatMap((change) => (change.keys.some((key) => keys.has(key)) ? change.rows : [])),
  );
}

/** `text` without those of its changes since `fork` that have one of the keys. */
function without(
  path: string,
  fork: string | undefined,
  text: string | undefined,
  keys: ReadonlySet<string>,
): string | undefined {
  if (text === undefined) return keys.has(keyOfFile('delete')) ? fork : undefined;
  const changes = changesBetween(path, fork, text);
  const verdicts = verdictsOnRows(path, changes.merge, [...rowsWith(changes, keys)]);
  if (verdicts.length === 0) return text;
  const left = liveText(rebase(fork ?? '', text, fork ?? '', { verdicts }));
  return fork === undefined && unitTexts(left).length === 0 ? undefined : left;
}

/** The decisions that give way, on each side. Between two wordings of the steward's own, the one on the remote stands. */
function overruledIn(ruled: Readonly<Record<Side, readonly Ruled[]>>): Record<Side, Ruled[]> {
  const byKey = groupBy(
    ruled.theirs.flatMap((each) => each.change.keys.map((key) => ({ key, each }))),
    ({ key }) => key,
  );
  const lost = { ours: new Set<Ruled>(), theirs: new Set<Ruled>() };
  for (const own of ruled.ours)
    for (const { each: other } of own.change.keys.flatMap((key) => byKey.get(key) ?? [])) {
      const isSameFile =
        own.change.source === other.change.source || pathsOf(own).some((path) => pathsOf(other).includes(path));
      const isSameWording = JSON.stringify(own.decision.wording) === JSON.stringify(other.decision.wording);
      if (!isSameFile) continue;
      if (strictness(own) > strictness(other)) lost.theirs.add(other);
      else if (strictness(own) < strictness(other) || !isSameWording) lost.ours.add(own);
    }
  return { ours: [...lost.ours], theirs: [...lost.theirs] };
}

class Reconciliation {
  readonly base: Patch[] = [];
  readonly disputes: Hold[] = [];

  constructor(public fleets: Fleets) {}

  #set(side: keyof Fleets, source: string, text: string | undefined): void {
    this.fleets = { ...this.fleets, [side]: withEdits(this.fleets[side], { [source]: text ?? null }) };
  }

  #dispute(path: string, standing: string | undefined, overruled: string | undefined): void {
    if (standing === overruled) return;
    this.disputes.push(holdOf(shortHash(standing, overruled), 'dispute', patchOf(path, standing, overruled)));
  }

  /** Takes what these decisions put into one side's fleet back out of it. */
  overrule(side: Side, lost: readonly Ruled[]): void {
    for (const { change } of lost.filter((each) => each.change.kind === 'rename')) {
      const renamed = change.source.slice(0, -(change.renamedFrom ?? '').length) + change.path;
      const text = this.fleets[side][renamed];
      if (text === undefined || change.source in this.fleets[side]) continue;
      this.#set(side, change.source, text);
      this.#set(side, renamed, undefined);
    }
    const written = lost.flatMap(({ decision, change }) =>
      Object.entries(decision.wording ?? { [change.source]: change.keys }).map(([source, keys]) => ({
        source,
        keys,
        change,
      })),
    );
    for (const [source, own] of groupBy(written, (each) => each.source)) {
      const [text, path] = [this.fleets[side][source], own[0]?.change.path ?? ''];
      const left = without(path, this.fleets.fork[source], text, new Set(own.flatMap(({ keys }) => keys)));
      this.#set(side, source, left);
      if (own.some(({ change }) => change.source === source)) this.#dispute(path, left, text);
    }
    // What was shared never was in the agent's own file, so the agent's change itself is what waits.
    for (const { effects } of new Set(lost.flatMap(({ decision }) => (decision.action === 'share' ? decision : []))))
      for (const hold of effects?.kept ?? []) this.disputes.push({ ...hold, cause: 'dispute' });
  }

  /**
   * Accepts again, on top of their file, what this computer accepted and the other has not decided. `workspace` is the
   * agent's file as the later of the two saw it, which says where each line stands.
   */
  acceptAgain(
    path: string,
    source: string,
    patches: readonly Patch[],
    theirKeys: ReadonlySet<string>,
    workspace: string | undefined,
  ): void {
    const { [source]: fork } = this.fleets.fork;
    const { [source]: theirs } = this.fleets.theirs;
    const accepted = patches.reduce((text, patch) => applyPatch(patch, text), fork);
    // A file that one side deleted or renamed is left to the merge of files, and the agent's base does without.
    if (accepted === undefined || !(source in this.fleets.ours) || (theirs === undefined && fork !== undefined)) return;

    const own = changesBetween(path, fork, accepted);
    const open = new Set(own.changes.flatMap(({ keys }) => (keys.some((key) => theirKeys.has(key)) ? [] : keys)));
    const live = changesBetween(path, theirs, workspace ?? theirs);
    const taken = live.changes.flatMap(({ keys }) =>
      keys.length > 0 && keys.every((key) => open.has(key)) ? keys : [],
    );
    const placed = take(live.merge, rowsWith(live, new Set(taken))).text;
    const done = take(own.merge, rowsWith(own, new Set([...theirKeys, ...taken]))).text;
    const text = sameLines(done, accepted) ? placed : liveText(rebase(done, accepted, placed));

    const next = theirs === undefined && unitTexts(text).length === 0 ? undefined : text;
    if (next !== theirs) this.base.push(patchOf(path, theirs, next));
    this.#set('fork', source, accepted);
    this.#set('theirs', source, next);
  }
}

/** For one agent: `ours` are this computer's decisions that the other has not seen, and `theirs` the other way round. */
export function reconcile(fleets: Fleets, ours: Decisions, theirs: Decisions, workspace: Files): Reconciled {
  const ruled = { ours: standing(ours), theirs: standing(theirs) };
  const lost = overruledIn(ruled);
  const work = new Reconciliation(fleets);
  const sources = new Map(
    [...ours, ...theirs].flatMap(([, { changes }]) => changes.map(({ path, source }) => [path, source] as const)),
  );
  const theirPaths = new Set(
    theirs.flatMap(([, decision]) => decision.changes.flatMap((change) => pathsOf({ decision, change }))),
  );
  const patches = groupBy(
    ours.flatMap(([, { effects }]) => effects?.base ?? []),
    ({ path }) => path,
  );
  const paths = [...patches.keys()].filter((path) => theirPaths.has(path));

  work.overrule('theirs', lost.theirs);
  work.overrule('ours', lost.ours);
  for (const path of paths) {
    const source = sources.get(path);
    const theirKeys = keysIn(ruled.theirs.filter((each) => pathsOf(each).includes(path)));
    if (source) work.acceptAgain(path, source, patches.get(path) ?? [], theirKeys, workspace[path]);
  }
  return { fleets: work.fleets, paths, base: work.base, disputes: work.disputes };
}
