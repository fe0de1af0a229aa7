import type { Comparison } from '../text/compare.ts';
import { sectionOf, type Doc, type Unit } from '../text/units.ts';
import type { Rejects } from './verdicts.ts';

/** The agent's additions that go. A new heading leaves with the last line rejected under it, and stays while one stands. */
export function droppedLines(work: Doc, agent: Comparison, rejects: Rejects): Set<Unit> {
  const rewordings = new Set(agent.reworded.values());
  const isNew = (unit: Unit): boolean => agent.from[unit.index] === -1;
  const dropped = new Set<Unit>();
  for (const unit of work.units.filter(isNew).toReversed()) {
    const section = unit.level && !rewordings.has(unit.index) ? sectionOf(work, unit) : [];
    const emptied = section.length > 0 && section.every((line) => dropped.has(line));
    const needed = section.some((line) => isNew(line) && !dropped.has(line));
    if (emptied || (!needed && rejects('add', work, unit))) dropped.add(unit);
  }
  return dropped;
}

/**
 * The lines that the agent removed and that come back. A heading returns with the first line under it,
 * and when it is one of those that the steward has `writtenUnder`.
 */
export function restoredLines(
  base: Doc,
  agent: Comparison,
  rejects: Rejects,
  writtenUnder: ReadonlySet<string>,
): Set<Unit> {
  const restored = new Set<Unit>();
  for (const unit of base.units.filter(({ index }) => agent.to[index] === -1).toReversed()) {
    const isHeading = unit.level > 0 && !agent.reworded.has(unit.index);
    const needed =
      isHeading && (writtenUnder.has(unit.text) || sectionOf(base, unit).some((line) => restored.has(line)));
    if (needed || rejects('remove', base, unit)) restored.add(unit);
  }
  return restored;
}
