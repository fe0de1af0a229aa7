// Classifies each line that the agent added: kept, dropped, held, or also added by the steward.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import type { DocComparison } from '../../base/text/compare.ts';
import { getOwnedUnits, isNested, needsOwner, type TextUnit } from '../../base/text/units.ts';
import type { RejectedLines } from './find-rejected.ts';
import type { TextMerge } from './rows.ts';

/** The three texts of a merge, and how each side changed the base. */
export interface MergeSides extends Pick<TextMerge, 'base' | 'work' | 'approved'> {
  readonly agent: DocComparison;
  readonly steward: DocComparison;
}

/** A heading or table header means little by itself, so it is added and removed with the lines under it. */
export const isHeadingOrTable = ({ kind }: TextUnit): boolean => kind === 'heading' || kind === 'table';

/** For each line of the new text, the index of the same or reworded line in the base, or -1. */
export function mapToBaseLines({ from, reworded }: DocComparison): number[] {
  const lines = [...from];
  for (const [i, j] of reworded) lines[j] = i;
  return lines;
}

export class Additions {
  /** For each workspace line, the index of its line in the base. */
  readonly oldLines: readonly number[];
  readonly lineIds: TextMerge['lineIds'];
  /** Lines that the steward also added, mapped to the steward's copy. Identical lines under one owner are kept once. */
  readonly duplicates = new Map<TextUnit, TextUnit>();
  readonly dropped = new Set<TextUnit>();
  readonly held = new Set<TextUnit>();
  /** Headings and table headers that the steward removed, but that stay because the agent added lines under them. */
  readonly keptHeadings = new Set<TextUnit>();

  /** `isRequested`: the agent was asked to make the steward's edit, and may have put its lines under any heading. */
  constructor(
    private readonly sides: MergeSides,
    private readonly rejected: RejectedLines,
    isRequested: boolean,
  ) {
    const { base, work, approved, agent, steward } = sides;
    this.oldLines = mapToBaseLines(agent);
    const approvedIds = mapToBaseLines(steward).map((i, at) => (i === -1 ? base.units.length + at : i));
    const workIds = this.oldLines.map((i, at) => (i === -1 ? base.units.length + approved.units.length + at : i));
    this.lineIds = { work: workIds, approved: approvedIds };

    const newUnits = work.units.filter((unit) => this.isNew(unit));
    this.#findDuplicates(newUnits, workIds, isRequested);
    for (const unit of newUnits) if (!this.duplicates.has(unit) && this.#isContested(unit)) this.held.add(unit);
    for (const unit of newUnits.toReversed()) if (this.#isDropped(unit)) this.dropped.add(unit);
    for (const unit of this.dropped) this.held.delete(unit);
    for (const unit of newUnits) if (isNested(unit)) this.#holdIfOrphaned(unit);
    for (const unit of work.units.filter(isHeadingOrTable).toReversed())
      if (this.#survivesRemoval(unit)) this.keptHeadings.add(unit);
    for (const unit of this.keptHeadings) this.held.delete(unit);
  }

  isNew(unit: TextUnit): boolean {
    return this.sides.agent.from[unit.index] === -1;
  }

  #getBaseIndex(unit: TextUnit): number {
    return assertDefined(this.oldLines[unit.index]);
  }

  /** Whether the approved text still has a line of the base, in any wording. */
  #isApproved(i: number): boolean {
    return (this.sides.steward.to[i] ?? -1) !== -1 || this.sides.steward.reworded.has(i);
  }

  /** Whether the unit rewords a line that the steward also changed, restored or rejected. */
  #isContested(unit: TextUnit): boolean {
    const old = this.#getBaseIndex(unit);
    if (old !== -1 && (this.sides.steward.to[old] === -1 || this.rejected.removed.has(old))) return true;
    return this.rejected.reworded.has(unit.index) && (old !== -1 || !isHeadingOrTable(unit));
  }

  #findDuplicates(newUnits: readonly TextUnit[], workIds: number[], isRequested: boolean): void {
    const { approved, steward } = this.sides;
    const addedBySteward = approved.units.filter(({ index }) => steward.from[index] === -1);
    const stewardAdditions = groupBy(addedBySteward, ({ text }) => text);
    const ownerId = (ids: readonly number[], { owner }: TextUnit): number => ids[owner?.index ?? -1] ?? -1;
    const pair = (fits: (own: TextUnit, other: TextUnit) => boolean): void => {
      for (const unit of newUnits) {
        const candidates = this.duplicates.has(unit) ? [] : (stewardAdditions.get(unit.text) ?? []);
        const at = candidates.findIndex((other) => fits(unit, other));
        const [duplicate] = at === -1 ? [] : candidates.splice(at, 1);
        if (!duplicate) continue;
        this.duplicates.set(unit, duplicate);
        workIds[unit.index] = assertDefined(this.lineIds.approved[duplicate.index]);
      }
    };
    const hasSameOwner = (own: TextUnit, other: TextUnit): boolean =>
      ownerId(workIds, own) === ownerId(this.lineIds.approved, other);
    const matchesAnywhere = (unit: TextUnit): boolean =>
      !isNested(unit) && (isRequested || (this.#isContested(unit) && !needsOwner(unit)));
    pair(hasSameOwner);
    pair(
      (own, other) =>
        hasSameOwner(own, other) ||
        matchesAnywhere(own) ||
        (!isNested(own) && !isNested(other) && own.under === other.under),
    );
  }

  /** Whether a line will stay under the owner that the agent put it under. */
  #staysWhereWritten(unit: TextUnit): boolean {
    const { agent, steward } = this.sides;
    if (this.isNew(unit)) return !this.dropped.has(unit) && !this.held.has(unit) && !this.duplicates.has(unit);
    const old = this.#getBaseIndex(unit);
    return agent.moved.has(old) && steward.to[old] !== -1 && !steward.moved.has(old) && !this.rejected.moved.has(old);
  }

  /** A new heading is dropped when the last line under it is rejected, and stays while any line under it does. */
  #isDropped(unit: TextUnit): boolean {
    const section =
      isHeadingOrTable(unit) && this.#getBaseIndex(unit) === -1 ? getOwnedUnits(this.sides.work, unit) : [];
    const isGone = (line: TextUnit): boolean =>
      this.isNew(line)
        ? this.dropped.has(line) || this.held.has(line)
        : this.rejected.moved.has(this.#getBaseIndex(line));
    const isEmptied = section.every(isGone) && section.some((line) => !this.held.has(line));
    return isEmptied || (this.rejected.added.has(unit.index) && !section.some((line) => this.#staysWhereWritten(line)));
  }

  /** If a new sub-item's parent will not be on disk, hold both, so that the sub-item does not end up under another. */
  #holdIfOrphaned(unit: TextUnit): void {
    const isOffDisk = (item: TextUnit): boolean =>
      !this.duplicates.has(item) &&
      !this.#isApproved(this.#getBaseIndex(item)) &&
      (!this.isNew(item) || this.dropped.has(item) || this.held.has(item));
    if (this.dropped.has(unit) || this.duplicates.has(unit) || !isOffDisk(assertDefined(unit.owner))) return;
    this.held.add(unit);
    for (let item = unit.owner; item?.kind === 'item' && isOffDisk(item); item = item.owner) {
      this.held.add(item);
      this.dropped.delete(item);
    }
  }

  #survivesRemoval(heading: TextUnit): boolean {
    const old = this.#getBaseIndex(heading);
    if (old === -1 || this.#isApproved(old) || this.duplicates.has(heading)) return false;
    const section = getOwnedUnits(this.sides.work, heading);
    // If the steward removed only the heading, the agent's lines stay with their neighbours.
    const hasNeighbour = section.some((unit) => {
      const i = this.#getBaseIndex(unit);
      return this.#isApproved(i) && !this.sides.steward.moved.has(i) && !this.sides.agent.moved.has(i);
    });
    return !hasNeighbour && section.some((unit) => this.#staysWhereWritten(unit) || this.keptHeadings.has(unit));
  }
}
