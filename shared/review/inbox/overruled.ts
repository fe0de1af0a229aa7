// Finds the decisions of two computers that are about the same change, and chooses which one loses.
import { groupBy, groupByEach, uniqueBy } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import { findRejectedLines } from '../../sync/merge/find-rejected.ts';
import { isFormat1Edit } from '../../sync/merge/format-1.ts';
import type { RejectedEdit } from '../../sync/merge/rejected-edits.ts';
import { findPathClashes } from '../../sync/protocol/path-clashes.ts';
import { findKeyedChanges } from '../../sync/steward/change-keys.ts';
import { getUndoneNames, type DecidedChange, type Decision, type NamedDecisions } from '../../sync/steward/decision.ts';

export type ComputerSide = 'ours' | 'theirs';

export interface ChangeDecision {
  readonly decision: Decision;
  readonly change: DecidedChange;
}

const STRICTNESS: Partial<Record<Decision['action'], number>> = { accept: 0, edit: 1, both: 1, share: 1, reject: 2 };
const getStrictness = ({ decision }: ChangeDecision): number => STRICTNESS[decision.action] ?? 0;
export const getDecidedPaths = ({ change }: ChangeDecision): string[] => [
  change.path,
  change.renamedFrom ?? change.path,
];

export const getRejectedEdits = ({ effects }: Decision, kind: RejectedEdit['kind']): RejectedEdit[] =>
  (effects?.verdicts ?? []).flatMap((rejection) =>
    !isFormat1Edit(rejection) && rejection.kind === kind ? rejection : [],
  );

/**
 * The agent may have reworded a line, or the item above it, between one computer's rejection and the other's accept.
 * Returns what each such rejection removes from the `other` computer's fleet, as extra decided changes.
 */
function matchOtherWordings(decided: readonly ChangeDecision[], fork: Files, other: Files): ChangeDecision[] {
  return [...groupBy(decided, ({ decision }) => decision)].flatMap(([decision, own]) =>
    uniqueBy(own, ({ change }) => change.path).flatMap(({ change }) => {
      const { path, source } = change;
      const rejections = getRejectedEdits(decision, 'add').filter((rejection) => rejection.path === path);
      if (rejections.length === 0 || other[source] === fork[source]) return [];
      const { merge, changes } = findKeyedChanges(path, fork[source], other[source]);
      const { added, reworded } = findRejectedLines(merge.base, merge.work, rejections, () => undefined);
      const affected = changes.filter(({ rows }) =>
        rows.some(({ work }) => work && (added.has(work.index) || reworded.has(work.index))),
      );
      return { decision, change: { ...change, keys: affected.flatMap(({ keys }) => keys) } };
    }),
  );
}

/** A record of notes has one entry for all edits to a file. Each of them can be overruled by itself. */
const splitChanges = ({ action, changes }: Decision): DecidedChange[] =>
  changes.flatMap((change) =>
    action === 'record' && change.keys.length > 1 ? change.keys.map((key) => ({ ...change, keys: [key] })) : change,
  );

/** Each change that one computer has decided since the `fork`, and not undone. */
export function listChangeDecisions(decisions: NamedDecisions, fork: Files, other: Files): ChangeDecision[] {
  const undone = getUndoneNames(decisions);
  const own = decisions.flatMap(([name, decision]) =>
    undone.has(name) ? [] : splitChanges(decision).map((change) => ({ decision, change })),
  );
  return [...own, ...matchOtherWordings(own, fork, other)];
}

/** A file whose deletion is overruled comes back. Accepted files whose paths clash with it are then overruled too. */
function withClashing(overruled: readonly ChangeDecision[], all: readonly ChangeDecision[]): ChangeDecision[] {
  const returning = Object.fromEntries(
    overruled.flatMap(({ change }) => (change.kind === 'delete' ? [[change.path, '']] : [])),
  );
  const clashing = all.filter(
    ({ decision, change }) => decision.action !== 'reject' && findPathClashes(returning, change.path).length > 0,
  );
  return [...new Set([...overruled, ...clashing])];
}

/** Both computers' standing rules accept the same update. If the steward undid that on one, the other's must not stand. */
function findUndoneUpdates(decided: readonly ChangeDecision[], others: NamedDecisions): Set<ChangeDecision> {
  const returned = new Set(others.flatMap(([, decision]) => decision.returned ?? []));
  return new Set(
    decided.filter(({ decision, change }) => decision.rule && change.keys.some((key) => returned.has(key))),
  );
}

/** The losing decisions on each side. If the steward reworded a change on both computers, the remote's wording wins. */
export function findOverruled(
  decided: Readonly<Record<ComputerSide, readonly ChangeDecision[]>>,
  decisions: Readonly<Record<ComputerSide, NamedDecisions>>,
): Record<ComputerSide, ChangeDecision[]> {
  const byKey = groupByEach(decided.theirs, ({ change }) => change.keys);
  const overruled = {
    ours: findUndoneUpdates(decided.ours, decisions.theirs),
    theirs: findUndoneUpdates(decided.theirs, decisions.ours),
  };
  for (const own of decided.ours)
    for (const other of own.change.keys.flatMap((key) => byKey.get(key) ?? [])) {
      // Text may have moved to another file in between. Notes are excluded, since they often repeat other files.
      const isSameFile =
        own.change.source === other.change.source ||
        getDecidedPaths(own).some((path) => getDecidedPaths(other).includes(path)) ||
        [own, other].every(({ decision }) => decision.action !== 'record');
      const isSameWording = JSON.stringify(own.decision.wording) === JSON.stringify(other.decision.wording);
      if (!isSameFile) continue;
      if (getStrictness(own) > getStrictness(other)) overruled.theirs.add(other);
      else if (getStrictness(own) < getStrictness(other) || !isSameWording) overruled.ours.add(own);
    }
  return {
    ours: withClashing([...overruled.ours], decided.ours),
    theirs: withClashing([...overruled.theirs], decided.theirs),
  };
}
