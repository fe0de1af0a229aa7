import { sure } from '../errors.ts';
import { groupBy } from '../group-by.ts';
import { heaviestRun, type Pair } from '../text/align.ts';
import { compare, meeting, type Comparison } from '../text/compare.ts';
import { fieldName, parseDoc, sectionOf, type Doc, type Unit } from '../text/units.ts';
import { Placement } from './placement.ts';
import { droppedLines, restoredLines } from './rejections.ts';
import type { Merge, Row } from './rows.ts';
import { rejectsBy, type Verdict } from './verdicts.ts';

export interface RebaseOptions {
  readonly verdicts?: readonly Verdict[];
  /** The agent was asked to make the steward's edit, and may have put its lines under any heading. */
  readonly owed?: boolean;
}

/**
 * Additions that the steward made as well, each with the steward's row. Equal lines are kept once, but only under one
 * heading, unless a line `mayStandAnywhere`.
 */
function twinsOf(
  additions: readonly Unit[],
  fresh: readonly Row[],
  mayStandAnywhere: (unit: Unit) => boolean,
): Map<Unit, Row> {
  const twins = new Map<Unit, Row>();
  function match(units: readonly Unit[], nameOf: (unit: Unit) => string): void {
    const taken = new Set(twins.values());
    const free = groupBy(fresh.filter((row) => !taken.has(row)).toReversed(), (row) => nameOf(sure(row.approved)));
    for (const unit of units) {
      const twin = twins.has(unit) ? undefined : free.get(nameOf(unit))?.pop();
      if (twin) twins.set(unit, twin);
    }
  }
  match(additions, ({ text, under }) => `${text}\n${under}`);
  match(additions.filter(mayStandAnywhere), ({ text }) => text);
  return twins;
}

/**
 * The lines of the workspace that mark a place among the approved rows: those that neither side moved or removed,
 * either side's rewording of one, and twins that agree with their order.
 */
function marksOf(
  work: Doc,
  agent: Comparison,
  steward: Comparison,
  twins: ReadonlyMap<Unit, Row>,
): Map<number, number> {
  const rewordingOf = new Map([...agent.inPlace].map(([i, j]) => [j, i]));
  const pairs = work.units.flatMap((unit): Pair[] => {
    const twin = twins.get(unit);
    if (twin) return [[unit.index, sure(twin.approved).index]];
    const i = rewordingOf.get(unit.index) ?? sure(agent.from[unit.index]);
    if (i === -1 || agent.moved.has(i) || steward.moved.has(i)) return [];
    const at = steward.inPlace.get(i) ?? sure(steward.to[i]);
    return at === -1 ? [] : [[unit.index, at]];
  });
  return new Map(heaviestRun(pairs, ([j]) => (agent.from[j] === -1 ? 1 : pairs.length)));
}

/**
 * The one merge: lays the agent's changes (from `base` to `work`), less the rejected ones, over `approved`.
 * A machine runs it to apply a deployment; the steward runs it to predict that, and to find the inbox.
 */
export function rebase(baseText: string, workText: string, approvedText: string, options: RebaseOptions = {}): Merge {
  const { verdicts = [], owed = false } = options;
  const base = parseDoc(baseText);
  const work = parseDoc(workText);
  const approved = parseDoc(approvedText);
  const rejects = rejectsBy(verdicts);
  const fixed = new Set(verdicts.filter((verdict) => verdict.kind === 'move').map((verdict) => verdict.text));
  const byAgent = compare(base, work, new Set(base.units.flatMap(({ text, index }) => (fixed.has(text) ? index : []))));
  const bySteward = compare(base, approved);
  const [agent, steward] = [meeting(byAgent, bySteward), meeting(bySteward, byAgent)];

  const rows = approved.units.map((unit): Row => {
    const i = sure(steward.from[unit.index]);
    return { text: unit.text, approved: unit, base: base.units[i], work: work.units[agent.to[i] ?? -1] };
  });
  const rowOf = (i: number): Row | undefined => rows[steward.to[i] ?? -1];
  const rivalOf = (i: number): Row | undefined => rows[steward.reworded.get(i) ?? -1];

  const fresh = rows.filter((row) => !row.base);
  const restored = restoredLines(base, agent, rejects, new Set(fresh.map((row) => sure(row.approved).under)));
  for (const row of rows) {
    if (!row.base) continue;
    const i = row.base.index;
    if (!row.work && !restored.has(row.base)) row.change = 'remove';
    if (agent.moved.has(i) && !steward.moved.has(i) && !fixed.has(row.text)) row.change = 'move';
  }

  const additions = work.units.filter((unit) => agent.from[unit.index] === -1);
  const dropped = droppedLines(work, agent, rejects);
  const oldLineOf = new Map([...agent.reworded].map(([i, j]) => [j, i]));
  const isHeld = (unit: Unit): boolean => oldLineOf.has(unit.index) && !rowOf(sure(oldLineOf.get(unit.index)));
  const twins = twinsOf(additions, fresh, (unit) => owed || (isHeld(unit) && !fieldName(unit.text)));
  const marks = marksOf(work, agent, steward, twins);
  const placement = new Placement(rows, new Set([...marks.values()].map((at) => sure(rows[at]))));

  /** The steward removed a whole section in which the agent has new lines. They keep their heading, as the agent's own. */
  function outlivesItsSection(heading: Unit): boolean {
    const from = (unit: Unit): number => sure(agent.from[unit.index]);
    const section = heading.level ? sectionOf(work, heading) : [];
    const stays = (unit: Unit): boolean => from(unit) === -1 && !dropped.has(unit) && !twins.has(unit) && !isHeld(unit);
    return section.some(stays) && !section.some((unit) => rowOf(from(unit)) ?? rivalOf(from(unit)));
  }

  /** Each returns the approved row that stands for the line, if one does. */
  function layKept(unit: Unit, i: number): Row | undefined {
    const row = rowOf(i);
    if (!row && !rivalOf(i) && outlivesItsSection(unit))
      placement.insert({ text: unit.text, work: unit, change: 'add' });
    if (row?.change !== 'move') return row ?? rivalOf(i);
    placement.insert({ text: unit.text, base: row.base, work: unit, change: 'move', replaces: row });
    return undefined;
  }

  function layAdded(unit: Unit, mark: Row | undefined): Row | undefined {
    const twin = twins.get(unit);
    if (twin) return Object.assign(twin, { work: unit });
    if (dropped.has(unit)) return mark;
    const old = oldLineOf.get(unit.index) ?? -1;
    const held = isHeld(unit);
    const replaces = held ? rivalOf(old) : rowOf(old);
    const row: Row = { text: unit.text, work: unit, change: 'add', held, replaces };
    const beside = held ? replaces : mark;
    if (beside) placement.insertAfter(beside, row);
    else placement.insert(row);
    return beside;
  }

  for (const unit of work.units) {
    const i = sure(agent.from[unit.index]);
    const mark = rows[marks.get(unit.index) ?? -1];
    const row = i === -1 ? layAdded(unit, mark) : layKept(unit, i);
    if (mark) placement.arriveAt(mark);
    if (unit.level) placement.enterSection(row);
  }
  return { base, work, approved, rows: placement.rows() };
}
