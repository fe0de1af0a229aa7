import { assertDefined } from '../../base/errors.ts';
import { getIndent, LIST_MARKER } from '../../base/text/markdown.ts';
import type { TextUnit } from '../../base/text/units.ts';
import type { MergeRow } from './rows.ts';

const getApprovedIndex = (row: MergeRow): number => assertDefined(row.approved).index;

/** Whether the agent's line keeps its heading, list item and paragraph if it is placed below the steward's line. */
function mayFollow(own: TextUnit, other: TextUnit): boolean {
  if (own.level) return true;
  if (other.level || getIndent(other.text) < getIndent(own.text)) return false;
  const continuesParagraph = own.index > 0 && !own.gap && !LIST_MARKER.test(own.text);
  return !(continuesParagraph && other.gap);
}

/** Inserts the agent's lines among the approved ones, while the caller visits the workspace's lines in order. */
export class RowPlacement {
  /** The agent's rows that go before each approved row. The last list goes at the end of the file. */
  readonly #before: MergeRow[][];
  #cursor = 0;
  /** The index of the approved row for the last workspace line visited, wherever the steward has put it. */
  #lastVisited = -1;
  /** The range of approved rows under the current workspace heading, if that heading is in the approved text. */
  #section: { from: number; to: number } | undefined;

  /** `anchors` are the approved rows that the caller will `arriveAt`. An agent's line is never moved past one. */
  constructor(
    private readonly approved: readonly MergeRow[],
    private readonly anchors: ReadonlySet<MergeRow>,
  ) {
    this.#before = Array.from({ length: approved.length + 1 }, () => []);
    this.#section = this.#findSection(0);
  }

  #findSection(from: number): { from: number; to: number } {
    let to = from;
    while (to < this.approved.length && (!this.approved[to]?.approved?.level || this.approved[to]?.change)) to++;
    return { from, to };
  }

  arriveAt(row: MergeRow): void {
    this.#cursor = getApprovedIndex(row) + 1;
  }

  pass(row: MergeRow): void {
    this.#lastVisited = getApprovedIndex(row);
  }

  /** Call this at each workspace heading. `row` is the same heading among the approved rows, if it is there. */
  enterSection(row: MergeRow | undefined): void {
    this.#section = row && this.#findSection(getApprovedIndex(row) + 1);
  }

  insertAfter(old: MergeRow, row: MergeRow): void {
    assertDefined(this.#before[getApprovedIndex(old) + 1]).push(row);
  }

  /** In the same place, the steward's lines come first. No line ends up under the other side's new heading. */
  insert(row: MergeRow): void {
    const isHeading = Boolean(row.work?.level);
    const canSkip = (next: MergeRow | undefined): boolean =>
      next !== undefined && !this.anchors.has(next) && mayFollow(assertDefined(row.work), assertDefined(next.approved));
    while (canSkip(this.approved[this.#cursor])) this.#cursor++;

    const section = isHeading ? undefined : this.#section;
    if (!section || (this.#cursor >= section.from && this.#cursor <= section.to)) {
      assertDefined(this.#before[this.#cursor]).push(row);
      return;
    }
    // The steward moved or split the section. Put the line after the one that it followed, or else at the end.
    const next = this.#lastVisited + 1;
    const rows = assertDefined(this.#before[next >= section.from && next <= section.to ? next : section.to]);
    const heading = rows.findIndex((other) => other.work?.level);
    rows.splice(heading === -1 ? rows.length : heading, 0, row);
  }

  rows(): MergeRow[] {
    return this.#before.flatMap((rows, at) => [...rows, ...this.approved.slice(at, at + 1)]);
  }
}
