// Two computers can both return the same note to the inbox. Its lines are then new on both, although their common
// ancestor has them.
import type { NamedDecisions } from '../../sync/steward/decision.ts';

/** For each reopened note, by its path in the workspace: its fleet file, and the last decision that reopened it. */
const findReopenings = (decisions: NamedDecisions): Map<string, { source: string; sequence: number }> =>
  new Map(
    decisions
      .map(([, decision]) => decision)
      .toSorted((a, b) => a.sequence - b.sequence)
      .flatMap(({ action, sequence, changes }) =>
        action === 'reopen' ? changes.map(({ path, source }) => [path, { source, sequence }] as const) : [],
      ),
  );

/**
 * Finds the fleet files that both computers reopened, and leaves out what each did to them until then. The decisions
 * that remain apply to an ancestor without those files.
 */
export function startAfterReopening(
  ours: NamedDecisions,
  theirs: NamedDecisions,
): { ours: NamedDecisions; theirs: NamedDecisions; reopened: string[] } {
  const [here, there] = [findReopenings(ours), findReopenings(theirs)];
  const trim = (decisions: NamedDecisions, own: typeof here, other: typeof here): NamedDecisions =>
    decisions.map(([name, decision]) => {
      const { sequence, changes, effects } = decision;
      const isLater = ({ path }: { path: string }): boolean =>
        !other.has(path) || sequence > (own.get(path)?.sequence ?? -1);
      return [
        name,
        {
          ...decision,
          changes: changes.filter(isLater),
          effects: effects && { ...effects, base: effects.base.filter(isLater) },
        },
      ];
    });
  return {
    ours: trim(ours, here, there),
    theirs: trim(theirs, there, here),
    reopened: [...here].flatMap(([path, { source }]) => (there.has(path) ? source : [])),
  };
}
