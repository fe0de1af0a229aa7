import { assertDefined } from '../../base/errors.ts';
import { findHeaviestRun, type IndexPair } from '../../base/text/align.ts';
import { compareDocs, withContestedSwaps } from '../../base/text/compare.ts';
import { getOwners, parseDoc, type TextUnit } from '../../base/text/units.ts';
import { Additions, type MergeSides } from './additions.ts';
import { findRejectedLines, type RejectedLines, type RevertFunction } from './find-rejected.ts';
import { RowPlacement } from './placement.ts';
import type { RejectedEdit } from './rejected-edits.ts';
import { renderKeepingBoth, renderLiveText } from './render-rows.ts';
import type { MergeRow, TextMerge } from './rows.ts';

export interface RebaseOptions {
  /** The agent's edits to drop. */
  readonly rejections?: readonly RejectedEdit[];
  /** The agent was asked to make the steward's edit, and may have put its lines under any heading. */
  readonly isRequested?: boolean;
}

const revert: RevertFunction = (before, after, text) => {
  const merge = rebase(after, text, before);
  return merge.rows.some((row) => row.held && row.replaces) ? undefined : renderKeepingBoth(merge);
};

/** The approved lines. Each is marked if the agent removed or moved it, and that is still undecided. */
function buildApprovedRows(sides: MergeSides, rejected: RejectedLines, additions: Additions): MergeRow[] {
  const { base, work, approved, agent, steward } = sides;
  const rows = approved.units.map((unit): MergeRow => {
    const i = assertDefined(steward.from[unit.index]);
    const row: MergeRow = { text: unit.text, approved: unit, base: base.units[i], work: work.units[agent.to[i] ?? -1] };
    if (row.base && !row.work && !rejected.removed.has(i)) row.change = 'remove';
    if (agent.moved.has(i) && !steward.moved.has(i) && !rejected.moved.has(i)) row.change = 'move';
    return row;
  });
  for (const [unit, duplicate] of additions.duplicates) assertDefined(rows[duplicate.index]).work = unit;

  // If the agent removed a heading or item, restore it when it has a line that the agent's text does not have there.
  for (const row of rows) {
    const i = row.base?.index ?? -1;
    if (row.change || (row.work && !rejected.moved.has(i) && !steward.moved.has(i))) continue;
    for (const { index } of getOwners(assertDefined(row.approved))) {
      const owner = assertDefined(rows[index]);
      if (owner.change === 'remove' && !agent.reworded.has(assertDefined(owner.base).index)) owner.change = undefined;
    }
  }
  return rows;
}

/**
 * Maps workspace lines to the approved rows that fix their position: lines that neither side moved or removed, in-place
 * rewordings of those, and lines that both sides added in a consistent order.
 */
function findAnchors({ work, agent, steward }: MergeSides, { duplicates }: Additions): Map<number, number> {
  const oldIndexes = new Map([...agent.inPlace].map(([i, j]) => [j, i]));
  const pairs = work.units.flatMap((unit): IndexPair[] => {
    const duplicate = duplicates.get(unit);
    if (duplicate) return [[unit.index, duplicate.index]];
    const i = oldIndexes.get(unit.index) ?? assertDefined(agent.from[unit.index]);
    if (i === -1 || agent.moved.has(i) || steward.moved.has(i)) return [];
    const at = steward.inPlace.get(i) ?? assertDefined(steward.to[i]);
    return at === -1 ? [] : [[unit.index, at]];
  });
  return new Map(findHeaviestRun(pairs, ([j]) => (agent.from[j] === -1 ? 1 : pairs.length)));
}

/** Inserts the agent's lines among the approved `rows`. */
function insertAgentRows(sides: MergeSides, rows: readonly MergeRow[], additions: Additions): MergeRow[] {
  const { work, agent, steward } = sides;
  const { duplicates, dropped, held, keptHeadings, oldLines } = additions;
  const getApprovedRow = (i: number): MergeRow | undefined => rows[steward.to[i] ?? -1];
  const getRewordedRow = (i: number): MergeRow | undefined => rows[steward.reworded.get(i) ?? -1];
  const anchors = findAnchors(sides, additions);
  const placement = new RowPlacement(rows, new Set([...anchors.values()].map((at) => assertDefined(rows[at]))));

  /** `placeKept` and `placeAdded` return the approved row that corresponds to the line, if there is one. */
  function placeKept(unit: TextUnit, i: number): MergeRow | undefined {
    const row = getApprovedRow(i);
    if (keptHeadings.has(unit) || held.has(unit))
      placement.insert({ text: unit.text, work: unit, change: 'add', held: held.has(unit) });
    if (row?.change !== 'move') return row ?? getRewordedRow(i);
    placement.insert({ text: unit.text, base: row.base, work: unit, change: 'move', replaces: row });
    return undefined;
  }

  function placeAdded(unit: TextUnit, old: number): MergeRow | undefined {
    const duplicate = duplicates.get(unit);
    if (duplicate) return rows[duplicate.index];
    const replaces = getApprovedRow(old) ?? getRewordedRow(old);
    if (dropped.has(unit) && !keptHeadings.has(unit)) return replaces;
    const isElsewhere = old !== -1 && !agent.inPlace.has(old);
    const row: MergeRow = { text: unit.text, work: unit, change: 'add', held: held.has(unit), replaces, isElsewhere };
    const beside = row.held || !isElsewhere ? replaces : undefined;
    if (beside) placement.insertAfter(beside, row);
    else placement.insert(row);
    return beside;
  }

  for (const unit of work.units) {
    const old = assertDefined(oldLines[unit.index]);
    const row = additions.isNew(unit) ? placeAdded(unit, old) : placeKept(unit, old);
    const anchor = rows[anchors.get(unit.index) ?? -1];
    if (anchor) placement.arriveAt(anchor);
    if (unit.level) placement.enterSection(row);
    if (row) placement.pass(row);
  }
  return placement.rows();
}

/**
 * The three-way merge of sync: applies the agent's changes (from `base` to `work`) on top of `approved`, except the
 * rejected ones. A machine runs it to apply a deployment. The steward runs it to predict that, and to build the inbox.
 */
export function rebase(baseText: string, workText: string, approvedText: string, options?: RebaseOptions): TextMerge {
  const { rejections = [], isRequested = false } = options ?? {};
  const [base, approved] = [parseDoc(baseText), parseDoc(approvedText)];
  const rejected = findRejectedLines(base, parseDoc(workText), rejections, revert);
  const { work } = rejected;
  const [byAgent, bySteward] = [compareDocs(base, work, rejected.moved), compareDocs(base, approved)];
  const [agent, steward] = [withContestedSwaps(byAgent, bySteward), withContestedSwaps(bySteward, byAgent)];
  const sides = { base, work, approved, agent, steward };
  const additions = new Additions(sides, rejected, isRequested);
  const rows = insertAgentRows(sides, buildApprovedRows(sides, rejected, additions), additions);
  return { base, work, approved, rows, lineIds: additions.lineIds };
}

/** The text `work` without those of its changes since `base` that were rejected. */
export const dropRejected = (base: string, work: string, rejections: readonly RejectedEdit[]): string =>
  renderLiveText(rebase(base, work, base, { rejections }));
