// Merges a draft with a change on disk. Unlike sync, this can ask the user, and blank lines and endings matter.
// node-diff3 is not used, because it reports edits to neighbouring lines as a conflict.
import { diffArrays } from 'diff';
import { assertDefined } from '../errors.ts';
import { detectLineEnding, joinLines, splitBom, splitLines, splitLineTexts, type TextLine } from './lines.ts';

export interface DraftOverlap {
  readonly mine: string;
  readonly disk: string;
}
type DraftPart = string | DraftOverlap;
export type OverlapResolution = 'mine' | 'disk' | 'both';

/** Lines `from` to `to` of the old text were replaced by `lines`. */
export interface LineHunk {
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

const MAX_EDITS = 5_000;

export function diffLineHunks(before: readonly string[], after: readonly string[]): LineHunk[] {
  const parts = diffArrays([...before], [...after], { maxEditLength: MAX_EDITS });
  if (!parts) return [{ from: 0, to: before.length, lines: after }];
  const hunks: LineHunk[] = [];
  let at = 0;
  let isInHunk = false;
  for (const { added, removed, value } of parts) {
    const to = added ? at : at + value.length;
    if (added || removed) {
      const hunk = (isInHunk ? hunks.pop() : undefined) ?? { from: at, lines: [] };
      hunks.push({ from: hunk.from, to, lines: added ? [...hunk.lines, ...value] : hunk.lines });
    }
    isInHunk = added || removed;
    at = to;
  }
  return hunks;
}

/** Splits a line-for-line replacement, so that the other side's edit to one line does not conflict with all of them. */
const splitHunkByLine = (hunk: LineHunk): LineHunk[] =>
  hunk.lines.length === hunk.to - hunk.from
    ? hunk.lines.map((line, at) => ({ from: hunk.from + at, to: hunk.from + at + 1, lines: [line] }))
    : [hunk];

function applyHunks(base: readonly string[], from: number, to: number, hunks: readonly LineHunk[]): string {
  let text = '';
  let at = from;
  for (const hunk of hunks) {
    text += base.slice(at, hunk.from).join('') + hunk.lines.join('');
    at = hunk.to;
  }
  return text + base.slice(at, to).join('');
}

function mergeLines(base: readonly string[], mine: readonly string[], disk: readonly string[]): DraftPart[] {
  const getHunks = (lines: readonly string[], isMine: boolean): (LineHunk & { isMine: boolean })[] =>
    diffLineHunks(base, lines)
      .flatMap(splitHunkByLine)
      .map((hunk) => ({ ...hunk, isMine }));
  const hunks = [...getHunks(mine, true), ...getHunks(disk, false)].toSorted((a, b) => a.from - b.from || a.to - b.to);

  const parts: DraftPart[] = [];
  let at = 0;
  for (let next = 0; next < hunks.length;) {
    const { from } = assertDefined(hunks[next]);
    let { to } = assertDefined(hunks[next]);
    const cluster = [assertDefined(hunks[next++])];
    // Adjacent edits do not overlap. Two insertions at one place are compared, so that identical ones are kept once.
    for (let hunk = hunks[next]; hunk && (hunk.from < to || hunk.to === from); hunk = hunks[++next]) {
      cluster.push(hunk);
      to = Math.max(to, hunk.to);
    }
    const [own, other] = [cluster.filter((hunk) => hunk.isMine), cluster.filter((hunk) => !hunk.isMine)];
    const overlap = { mine: applyHunks(base, from, to, own), disk: applyHunks(base, from, to, other) };
    parts.push(base.slice(at, from).join(''));
    if (own.length === 0) parts.push(overlap.disk);
    else if (other.length === 0 || overlap.mine === overlap.disk) parts.push(overlap.mine);
    else parts.push(from === to ? overlap.mine + overlap.disk : overlap);
    at = to;
  }
  return [...parts, base.slice(at).join('')];
}

export interface DraftMerge {
  readonly overlaps: readonly DraftOverlap[];
  /** The merged text, given a resolution for each overlap. */
  text(resolutions?: readonly OverlapResolution[]): string;
}

export function mergeDraft(base: string, mine: string, disk: string): DraftMerge {
  // The BOM and a missing final newline (`bare`) are merged separately, so appending does not edit the line above.
  const ending = detectLineEnding(disk);
  function split(source: string): { bom: string; bare: boolean; lines: string[] } {
    const [bom, body] = splitBom(source);
    const bare = body !== '' && !body.endsWith('\n');
    return { bom, bare, lines: (bare ? body + ending : body).match(/[^\n]*\n/g) ?? [] };
  }
  const [old, own, other] = [split(base), split(mine), split(disk)];
  const pickChanged = <K extends 'bom' | 'bare'>(key: K): (typeof old)[K] => (own[key] === old[key] ? other : own)[key];
  const parts = mergeLines(old.lines, own.lines, other.lines);
  const overlaps = parts.filter((part) => typeof part !== 'string');

  function text(resolutions: readonly OverlapResolution[] = []): string {
    if (mine === base || disk === base) return mine === base ? disk : mine;
    const body = parts
      .map((part) => {
        if (typeof part === 'string') return part;
        const resolution = resolutions[overlaps.indexOf(part)] ?? 'both';
        return resolution === 'both' ? part.mine + part.disk : part[resolution];
      })
      .join('');
    // The side that wrote the last line decides whether that line has an ending.
    const [ownEnds, otherEnds] = [own, other].map((side) => body.endsWith(side.lines.at(-1) ?? ''));
    const bare = ownEnds === otherEnds ? pickChanged('bare') : (ownEnds ? own : other).bare && pickChanged('bare');
    return pickChanged('bom') + (bare ? body.replace(/\r?\n$/, '') : body);
  }
  return { overlaps, text };
}

/** A text field turns every ending into LF. This gives each unchanged line its original ending back. */
export function restoreLineEndings(original: string, typed: string): string {
  if (!original.includes('\r\n')) return typed;
  const [old, defaultEnding] = [splitLines(original), detectLineEnding(original)];
  let at = 0;
  const lines = diffArrays(splitLineTexts(original), splitLineTexts(typed)).flatMap(({ value, added, removed }) =>
    value.flatMap((text): TextLine | [] => {
      const ending = (!added && old[at++]?.ending) || defaultEnding;
      return removed ? [] : { text, ending };
    }),
  );
  return joinLines(lines).replace(/\r?\n$/, '');
}
