// Merges a draft with a change on disk. Unlike sync, this can ask the user, and blank lines and endings matter.
// node-diff3 is not used, because it reports edits to neighbouring lines as a conflict.
import { diffArrays } from 'diff';
import { sure } from '../errors.ts';
import { joinLines, lineTexts, splitBom, splitLines, usualEnding, type Line } from './lines.ts';

export interface Overlap {
  readonly mine: string;
  readonly disk: string;
}
export type DraftPart = string | Overlap;
export type Resolution = 'mine' | 'disk' | 'both';

/** Lines `from` to `to` of the old text were replaced by `lines`. */
export interface Hunk {
  readonly from: number;
  readonly to: number;
  readonly lines: readonly string[];
}

const MOST_EDITS = 5_000;

export function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] {
  const parts = diffArrays([...before], [...after], { maxEditLength: MOST_EDITS });
  if (!parts) return [{ from: 0, to: before.length, lines: after }];
  const hunks: Hunk[] = [];
  let at = 0;
  let open = false;
  for (const { added, removed, value } of parts) {
    const to = added ? at : at + value.length;
    if (added || removed) {
      const hunk = (open ? hunks.pop() : undefined) ?? { from: at, lines: [] };
      hunks.push({ from: hunk.from, to, lines: added ? [...hunk.lines, ...value] : hunk.lines });
    }
    open = added || removed;
    at = to;
  }
  return hunks;
}

/** Splits a line-for-line replacement, so that the other side's edit to one line does not conflict with all of them. */
const lineByLine = (hunk: Hunk): Hunk[] =>
  hunk.lines.length === hunk.to - hunk.from
    ? hunk.lines.map((line, at) => ({ from: hunk.from + at, to: hunk.from + at + 1, lines: [line] }))
    : [hunk];

function applied(base: readonly string[], from: number, to: number, hunks: readonly Hunk[]): string {
  let text = '';
  let at = from;
  for (const hunk of hunks) {
    text += base.slice(at, hunk.from).join('') + hunk.lines.join('');
    at = hunk.to;
  }
  return text + base.slice(at, to).join('');
}

function mergeLines(base: readonly string[], mine: readonly string[], disk: readonly string[]): DraftPart[] {
  const sided = (lines: readonly string[], isMine: boolean): (Hunk & { isMine: boolean })[] =>
    hunksBetween(base, lines)
      .flatMap(lineByLine)
      .map((hunk) => ({ ...hunk, isMine }));
  const hunks = [...sided(mine, true), ...sided(disk, false)].toSorted((a, b) => a.from - b.from || a.to - b.to);

  const parts: DraftPart[] = [];
  let at = 0;
  for (let next = 0; next < hunks.length;) {
    const { from } = sure(hunks[next]);
    let { to } = sure(hunks[next]);
    const cluster = [sure(hunks[next++])];
    // Adjacent edits do not overlap. Two insertions at one place are compared, so that identical ones are kept once.
    for (let hunk = hunks[next]; hunk && (hunk.from < to || hunk.to === from); hunk = hunks[++next]) {
      cluster.push(hunk);
      to = Math.max(to, hunk.to);
    }
    const [own, other] = [cluster.filter((hunk) => hunk.isMine), cluster.filter((hunk) => !hunk.isMine)];
    const overlap = { mine: applied(base, from, to, own), disk: applied(base, from, to, other) };
    parts.push(base.slice(at, from).join(''));
    if (own.length === 0) parts.push(overlap.disk);
    else if (other.length === 0 || overlap.mine === overlap.disk) parts.push(overlap.mine);
    else parts.push(from === to ? overlap.mine + overlap.disk : overlap);
    at = to;
  }
  return [...parts, base.slice(at).join('')];
}

export interface DraftMerge {
  readonly overlaps: readonly Overlap[];
  /** The merged text, given a resolution for each overlap. */
  text(resolutions?: readonly Resolution[]): string;
}

export function mergeDraft(base: string, mine: string, disk: string): DraftMerge {
  // The BOM and a missing final newline are merged separately, so that appending a line does not edit the one above.
  const ending = usualEnding(disk);
  function split(source: string): { bom: string; bare: boolean; lines: string[] } {
    const [bom, body] = splitBom(source);
    const bare = body !== '' && !body.endsWith('\n');
    return { bom, bare, lines: (bare ? body + ending : body).match(/[^\n]*\n/g) ?? [] };
  }
  const [old, own, other] = [split(base), split(mine), split(disk)];
  const changed = <K extends 'bom' | 'bare'>(key: K): (typeof old)[K] => (own[key] === old[key] ? other : own)[key];
  const parts = mergeLines(old.lines, own.lines, other.lines);
  const overlaps = parts.filter((part) => typeof part !== 'string');

  function text(resolutions: readonly Resolution[] = []): string {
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
    const bare = ownEnds === otherEnds ? changed('bare') : (ownEnds ? own : other).bare && changed('bare');
    return changed('bom') + (bare ? body.replace(/\r?\n$/, '') : body);
  }
  return { overlaps, text };
}

/** A text field turns every ending into LF. This gives each unchanged line its original ending back. */
export function withEndingsOf(original: string, typed: string): string {
  if (!original.includes('\r\n')) return typed;
  const [old, usual] = [splitLines(original), usualEnding(original)];
  let at = 0;
  const lines = diffArrays(lineTexts(original), lineTexts(typed)).flatMap(({ value, added, removed }) =>
    value.flatMap((text): Line | [] => {
      const ending = (!added && old[at++]?.ending) || usual;
      return removed ? [] : { text, ending };
    }),
  );
  return joinLines(lines).replace(/\r?\n$/, '');
}
