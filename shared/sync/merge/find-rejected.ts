// Finds the rejected lines in a workspace that the agent may have edited since.
import { groupByEach } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { memoize } from '../../base/memoize.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { getUnitTexts, needsOwner, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import type { LineChangeKind, RejectedEdit } from './rejected-edits.ts';
import { indexByPath, type FileTrack } from './rows.ts';

export interface RejectedLines {
  /** The workspace, without the rejected lines of any fenced block that the agent has edited since. */
  readonly work: ParsedDoc;
  /** Workspace indexes of the rejected additions, and of the agent's later rewordings of them. */
  readonly added: ReadonlySet<number>;
  readonly reworded: ReadonlySet<number>;
  /** Indexes in the base. */
  readonly removed: ReadonlySet<number>;
  readonly moved: ReadonlySet<number>;
}

/** Reverts an edit inside a text. Returns undefined if the text has reworded the same lines. */
export type RevertFunction = (before: string, after: string, text: string) => string | undefined;

function getRejectedUnits({ seen, lines }: RejectedEdit): [doc: ParsedDoc, units: TextUnit[]] {
  const [doc, numbers] = [parseDoc(seen), new Set(lines)];
  return [doc, doc.units.filter(({ line }) => numbers.has(line))];
}

function splitFence(fence: TextUnit): [open: string, body: string, close: string] {
  const start = /\r\n|\r|\n/.exec(fence.raw);
  const from = assertDefined(start).index + assertDefined(start)[0].length;
  const to = Math.max(fence.raw.lastIndexOf('\n'), fence.raw.lastIndexOf('\r')) + 1;
  return [fence.raw.slice(0, from), fence.raw.slice(from, to), fence.raw.slice(to)];
}

/** A fenced block is one unit, so its rejected lines must be removed before the merge. */
function withFencesReverted(
  base: ParsedDoc,
  work: ParsedDoc,
  rejection: RejectedEdit,
  revert: RevertFunction,
  reverted: Set<number>,
): ParsedDoc {
  const [seen, units] = getRejectedUnits(rejection);
  let { source } = work;
  for (const fence of units.filter(({ kind }) => kind === 'fence')) {
    const now = parseDoc(source);
    const edited = now.units[compareDocs(seen, now).reworded.get(fence.index) ?? -1];
    if (!edited || compareDocs(base, now).from[edited.index] !== -1) continue;
    const old = base.units.find(({ index }) => compareDocs(base, seen).reworded.get(index) === fence.index);
    const [open, body, close] = splitFence(edited);
    const remaining = revert(old ? splitFence(old)[1] : '', splitFence(fence)[1], body);
    if (!remaining?.trim()) continue;
    source =
      source.slice(0, edited.offset) + open + remaining + close + source.slice(edited.offset + edited.raw.length);
    reverted.add(edited.index);
  }
  return source === work.source ? work : parseDoc(source);
}

export function findRejectedLines(
  base: ParsedDoc,
  current: ParsedDoc,
  rejections: readonly RejectedEdit[],
  revert: RevertFunction,
): RejectedLines {
  const ofKind = (kind: LineChangeKind): RejectedEdit[] => rejections.filter((rejection) => rejection.kind === kind);
  // A held change is not on disk, so no line on disk can be a later rewording of it.
  const onDisk = ofKind('add').filter(({ hold }) => hold === undefined);
  const reverted = new Set<number>();
  const work = onDisk.reduce((doc, rejection) => withFencesReverted(base, doc, rejection, revert, reverted), current);

  const find = (edits: readonly RejectedEdit[], doc: ParsedDoc, as: 'same' | 'reworded' = 'same'): Set<number> =>
    new Set(
      edits.flatMap((rejection) => {
        const [seen, units] = getRejectedUnits(rejection);
        const { to, reworded } = compareDocs(seen, doc);
        return units.map(({ index }) => (as === 'same' ? to[index] : reworded.get(index)) ?? -1);
      }),
    );
  const added = find(ofKind('add'), work);
  const reworded = find(onDisk, work, 'reworded');
  const removed = find(ofKind('remove'), base);
  // What remains of a reverted fenced block is a newer edit of the approved block, so do not restore that one too.
  for (const [i, j] of reverted.size > 0 ? compareDocs(base, work).reworded : [])
    if (reverted.has(j) && !added.has(j)) removed.delete(i);
  for (const j of reverted) reworded.delete(j);
  return { work, added, reworded, removed, moved: new Set([...find(ofKind('move'), base)].filter((i) => i !== -1)) };
}

/** Shorter lines, like headings, occur in many files by chance. */
const MIN_DISTINCTIVE_LENGTH = 12;

const isDistinctive = (unit: TextUnit): boolean =>
  !unit.level && !needsOwner(unit) && unit.text.length >= MIN_DISTINCTIVE_LENGTH;

/** Sends each rejection to the file that it names, and to any other file that the rejected lines have moved to. */
export function routeRejectedEdits(
  tracks: readonly FileTrack[],
  rejections: readonly RejectedEdit[],
): Map<FileTrack, RejectedEdit[]> {
  if (rejections.length === 0) return new Map();
  const byPath = indexByPath(tracks);
  const editedTracks = tracks.filter(({ texts }) => texts.work !== undefined && texts.work !== texts.base);
  const getLines = memoize(
    ({ texts }: FileTrack) => new Set([texts.base ?? '', texts.work ?? ''].flatMap(getUnitTexts)),
  );

  function findOtherFiles(rejection: RejectedEdit, own: FileTrack | undefined): FileTrack[] {
    const [seen, units] = getRejectedUnits(rejection);
    const isGone = ({ text }: TextUnit): boolean => !own || !getLines(own).has(text);
    if (rejection.hold !== undefined || !units.some(isGone)) return [];
    // While its file exists, the rejected line alone is no evidence: the agent may also have written it in a log.
    const rejected = new Set(own && rejection.kind === 'add' ? units : []);
    const owners = new Set(units.map(({ owner }) => owner));
    const evidence = seen.units.filter(
      (unit) => isGone(unit) && !rejected.has(unit) && (isDistinctive(unit) || owners.has(unit)),
    );
    return editedTracks.filter((track) => track !== own && evidence.some(({ text }) => getLines(track).has(text)));
  }

  return groupByEach(rejections, (rejection) => {
    const own = byPath.get(rejection.path);
    return [...(own ? [own] : []), ...findOtherFiles(rejection, own)];
  });
}
