// Finds the decisions of two computers that are about the same change, and chooses which one loses.
import { groupBy, uniqueBy } from '../../base/group-by.ts';
import type { Files } from '../../base/paths/paths.ts';
import { isReleased } from '../../sync/merge/format-1.ts';
import { findRejected } from '../../sync/merge/rejections.ts';
import type { Verdict } from '../../sync/merge/verdicts.ts';
import { clashesWith } from '../../sync/protocol/clashes.ts';
import { undoneAmong, type DecidedChange, type Decision, type Decisions } from '../../sync/steward/decision.ts';
import { changesBetween } from '../../sync/steward/keys.ts';

export type Side = 'ours' | 'theirs';

export interface Ruled {
  readonly decision: Decision;
  readonly change: DecidedChange;
}

const STRICTNESS: Partial<Record<Decision['action'], number>> = { accept: 0, edit: 1, both: 1, share: 1, reject: 2 };
const strictness = ({ decision }: Ruled): number => STRICTNESS[decision.action] ?? 0;
export const pathsOf = ({ change }: Ruled): string[] => [change.path, change.renamedFrom ?? change.path];

function standing(decisions: Decisions): Ruled[] {
  const undone = undoneAmong(decisions);
  return decisions.flatMap(([name, decision]) =>
    undone.has(name) ? [] : decision.changes.map((change) => ({ decision, change })),
  );
}

export const verdictsOf = ({ effects }: Decision, kind: Verdict['kind']): Verdict[] =>
  (effects?.verdicts ?? []).flatMap((verdict) => (!isReleased(verdict) && verdict.kind === kind ? verdict : []));

/**
 * The agent may have reworded a line, or the item above it, between one computer's rejection and the other's accept.
 * Returns what each such rejection removes from the `other` computer's fleet, as extra decided changes.
 */
function onOtherWordings(ruled: readonly Ruled[], fork: Files, other: Files): Ruled[] {
  return [...groupBy(ruled, ({ decision }) => decision)].flatMap(([decision, own]) =>
    uniqueBy(own, ({ change }) => change.path).flatMap(({ change }) => {
      const { path, source } = change;
      const verdicts = verdictsOf(decision, 'add').filter((verdict) => verdict.path === path);
      if (verdicts.length === 0 || other[source] === fork[source]) return [];
      const { merge, changes } = changesBetween(path, fork[source], other[source]);
      const { added, reworded } = findRejected(merge.base, merge.work, verdicts, () => undefined);
      const hit = changes.filter(({ rows }) =>
        rows.some(({ work }) => work && (added.has(work.index) || reworded.has(work.index))),
      );
      return { decision, change: { ...change, keys: hit.flatMap(({ keys }) => keys) } };
    }),
  );
}

/** Each change that one computer has decided since the `fork`, and not undone. */
export function ruledBy(decisions: Decisions, fork: Files, other: Files): Ruled[] {
  const own = standing(decisions);
  return [...own, ...onOtherWordings(own, fork, other)];
}

/** A file whose deletion is overruled comes back. Accepted files whose paths clash with it are then overruled too. */
function withClashing(lost: readonly Ruled[], all: readonly Ruled[]): Ruled[] {
  const returning = Object.fromEntries(
    lost.flatMap(({ change }) => (change.kind === 'delete' ? [[change.path, '']] : [])),
  );
  const clashing = all.filter(
    ({ decision, change }) => decision.action !== 'reject' && clashesWith(returning, change.path).length > 0,
  );
  return [...new Set([...lost, ...clashing])];
}

/** The losing decisions on each side. If the steward reworded a change on both computers, the remote's wording wins. */
export function overruledIn(ruled: Readonly<Record<Side, readonly Ruled[]>>): Record<Side, Ruled[]> {
  const byKey = groupBy(
    ruled.theirs.flatMap((each) => each.change.keys.map((key) => ({ key, each }))),
    ({ key }) => key,
  );
  const lost = { ours: new Set<Ruled>(), theirs: new Set<Ruled>() };
  for (const own of ruled.ours)
    for (const { each: other } of own.change.keys.flatMap((key) => byKey.get(key) ?? [])) {
      // Text may have moved to another file in between. Logs are excluded, since they often repeat other files.
      const isSameFile =
        own.change.source === other.change.source ||
        pathsOf(own).some((path) => pathsOf(other).includes(path)) ||
        [own, other].every(({ decision }) => decision.how !== 'rule');
      const isSameWording = JSON.stringify(own.decision.wording) === JSON.stringify(other.decision.wording);
      if (!isSameFile) continue;
      if (strictness(own) > strictness(other)) lost.theirs.add(other);
      else if (strictness(own) < strictness(other) || !isSameWording) lost.ours.add(own);
    }
  return { ours: withClashing([...lost.ours], ruled.ours), theirs: withClashing([...lost.theirs], ruled.theirs) };
}
