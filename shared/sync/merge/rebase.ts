import { sure } from '../../base/errors.ts';
import { heaviestRun, type Pair } from '../../base/text/align.ts';
import { compare, meeting } from '../../base/text/compare.ts';
import { ownersOver, parseDoc, type Unit } from '../../base/text/units.ts';
import { Additions, type Sides } from './additions.ts';
import { bothKeptText } from './layout.ts';
import { Placement } from './placement.ts';
import { findRejected, type Rejected, type Revert } from './rejections.ts';
import type { Merge, Row } from './rows.ts';
import type { Verdict } from './verdicts.ts';

export interface RebaseOptions {
  readonly verdicts?: readonly Verdict[];
  /** The agent was asked to make the steward's edit, and may have put its lines under any heading. */
  readonly owed?: boolean;
}

const revert: Revert = (before, after, text) => {
  const merge = rebase(after, text, before);
  return merge.rows.some((row) => row.held && row.replaces) ? undefined : bothKeptText(merge);
};

/** The approved lines. Each is marked if the agent removed or moved it, and that is still undecided. */
function approvedRows(
  { base, work, approved, agent, steward }: Sides,
  rejected: Rejected,
  additions: Additions,
): Row[] {
  const rows = approved.units.map((unit): Row => {
    const i = sure(steward.from[unit.index]);
    const row: Row = { text: unit.text, approved: unit, base: base.units[i], work: work.units[agent.to[i] ?? -1] };
    if (row.base && !row.work && !rejected.removed.has(i)) row.change = 'remove';
    if (agent.moved.has(i) && !steward.moved.has(i) && !rejected.moved.has(i)) row.change = 'move';
    return row;
  });
  for (const [unit, twin] of additions.twins) sure(rows[twin.index]).work = unit;

  // An owner that the agent removed comes back as soon as it has a line under it that the agent does not have there.
  for (const row of rows) {
    const i = row.base?.index ?? -1;
    if (row.change || (row.work && !rejected.moved.has(i) && !steward.moved.has(i))) continue;
    for (const { index } of ownersOver(sure(row.approved))) {
      const owner = sure(rows[index]);
      if (owner.change === 'remove' && !agent.reworded.has(sure(owner.base).index)) owner.change = undefined;
    }
  }
  return rows;
}

/**
 * Maps workspace lines to the approved rows that fix their position: lines that neither side moved or removed, in-place
 * rewordings of those, and lines that both sides added in a consistent order.
 */
function marksOf({ work, agent, steward }: Sides, twins: ReadonlyMap<Unit, Unit>): Map<number, number> {
  const rewordingOf = new Map([...agent.inPlace].map(([i, j]) => [j, i]));
  const pairs = work.units.flatMap((unit): Pair[] => {
    const twin = twins.get(unit);
    if (twin) return [[unit.index, twin.index]];
    const i = rewordingOf.get(unit.index) ?? sure(agent.from[unit.index]);
    if (i === -1 || agent.moved.has(i) || steward.moved.has(i)) return [];
    const at = steward.inPlace.get(i) ?? sure(steward.to[i]);
    return at === -1 ? [] : [[unit.index, at]];
  });
  return new Map(heaviestRun(pairs, ([j]) => (agent.from[j] === -1 ? 1 : pairs.length)));
}

/** Inserts the agent's lines among the approved `rows`. */
function allRows(sides: Sides, rows: readonly Row[], additions: Additions): Row[] {
  const { work, agent, steward } = sides;
  const { twins, dropped, held, outliving, oldLines } = additions;
  const rowOf = (i: number): Row | undefined => rows[steward.to[i] ?? -1];
  const rivalOf = (i: number): Row | undefined => rows[steward.reworded.get(i) ?? -1];
  const marks = marksOf(sides, twins);
  const placement = new Placement(rows, new Set([...marks.values()].map((at) => sure(rows[at]))));

  /** This function and the next return the approved row that corresponds to the line, if there is one. */
  function layKept(unit: Unit, i: number): Row | undefined {
    const row = rowOf(i);
    if (outliving.has(unit) || held.has(unit))
      placement.insert({ text: unit.text, work: unit, change: 'add', held: held.has(unit) });
    if (row?.change !== 'move') return row ?? rivalOf(i);
    placement.insert({ text: unit.text, base: row.base, work: unit, change: 'move', replaces: row });
    return undefined;
  }

  function layAdded(unit: Unit, old: number): Row | undefined {
    const twin = twins.get(unit);
    if (twin) return rows[twin.index];
    const replaces = rowOf(old) ?? rivalOf(old);
    if (dropped.has(unit) && !outliving.has(unit)) return replaces;
    const isElsewhere = old !== -1 && !agent.inPlace.has(old);
    const row: Row = { text: unit.text, work: unit, change: 'add', held: held.has(unit), replaces, isElsewhere };
    const beside = row.held || !isElsewhere ? replaces : undefined;
    if (beside) placement.insertAfter(beside, row);
    else placement.insert(row);
    return beside;
  }

  for (const unit of work.units) {
    const old = sure(oldLines[unit.index]);
    const row = additions.isNew(unit) ? layAdded(unit, old) : layKept(unit, old);
    const mark = rows[marks.get(unit.index) ?? -1];
    if (mark) placement.arriveAt(mark);
    if (unit.level) placement.enterSection(row);
    if (row) placement.pass(row);
  }
  return placement.rows();
}

/**
 * The merge at the heart of sync: applies the agent's changes (from `base` to `work`) on top of `approved`, except the
 * rejected ones. A machine runs it to apply a deployment. The steward runs it to predict that, and to build the inbox.
 */
export function rebase(baseText: string, workText: string, approvedText: string, options: RebaseOptions = {}): Merge {
  const { verdicts = [], owed = false } = options;
  const [base, approved] = [parseDoc(baseText), parseDoc(approvedText)];
  const rejected = findRejected(base, parseDoc(workText), verdicts, revert);
  const { work } = rejected;
  const [byAgent, bySteward] = [compare(base, work, rejected.moved), compare(base, approved)];
  const sides = { base, work, approved, agent: meeting(byAgent, bySteward), steward: meeting(bySteward, byAgent) };
  const additions = new Additions(sides, rejected, owed);
  const rows = allRows(sides, approvedRows(sides, rejected, additions), additions);
  return { base, work, approved, rows, lineIds: additions.lineIds };
}
