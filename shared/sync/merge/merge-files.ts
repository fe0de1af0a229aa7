import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { listAllPaths, type Files } from '../../base/paths/files.ts';
import { getContentFolder } from '../../base/paths/fleet-layout.ts';
import { getOwners, hasSameLines, isNested, joinUnits, type TextUnit } from '../../base/text/units.ts';
import { routeRejectedEdits } from './find-rejected.ts';
import { createHeldChange, holdEdit, type HeldChange } from './held-changes.ts';
import { withLostHeadings } from './lost-headings.ts';
import { followMovedSections } from './moved-sections.ts';
import { createFilePatch } from './patch.ts';
import { rebase, type RebaseOptions } from './rebase.ts';
import type { RejectedEdit } from './rejected-edits.ts';
import { findRenames } from './renames.ts';
import { renderAccepted, renderKeepingBoth, renderLiveText } from './render-rows.ts';
import { isLive, type FileTrack, type TextMerge, type ThreeWay } from './rows.ts';

export interface FileMerge extends FileTrack {
  /** The file's path and text in the workspace after the merge. */
  readonly path: string;
  readonly text: string | undefined;
  readonly rejections: readonly RejectedEdit[];
  /** Absent if the agent changed no line. */
  readonly merge?: TextMerge;
  /** What the agent did to the file as a whole, if that is still undecided. */
  readonly change?: 'delete' | 'rename';
  /** Whether the agent's edit cannot stay on disk, because one side deleted the file and the other edited it. */
  readonly isDisplaced?: boolean;
}

function trackFiles({ base, work, approved }: ThreeWay<Files>): FileTrack[] {
  const byAgent = findRenames(base, work);
  const bySteward = findRenames(base, approved);
  // If the other side has its own file of the new name, treat the rename as a removal and an addition.
  const getNewPath = (path: string, own: Map<string, string>, other: Map<string, string>, others: Files): string => {
    const to = own.get(path);
    return to !== undefined && (!(to in others) || other.get(path) === to) ? to : path;
  };
  const known = Object.keys(base).map((path) => ({
    base: path,
    work: getNewPath(path, byAgent, bySteward, approved),
    approved: getNewPath(path, bySteward, byAgent, work),
  }));
  const claimed = new Set(known.flatMap((paths) => Object.values(paths)));
  const created = listAllPaths(work, approved).filter((path) => !claimed.has(path));
  return [...known, ...created.map((path) => ({ base: path, work: path, approved: path }))].map((paths) => ({
    paths,
    texts: { base: base[paths.base], work: work[paths.work], approved: approved[paths.approved] },
  }));
}

function mergeFile(track: FileTrack, rejections: readonly RejectedEdit[], isRequested: boolean): FileMerge {
  const { paths, texts } = track;
  const { base, work, approved } = texts;
  const isRejected = (kind: RejectedEdit['kind']): boolean => rejections.some((rejection) => rejection.kind === kind);
  const isRenamed =
    paths.work !== paths.base && paths.approved === paths.base && approved !== undefined && !isRejected('rename');
  const file: FileMerge = {
    ...track,
    rejections,
    path: isRenamed ? paths.work : paths.approved,
    text: approved,
    change: isRenamed ? 'rename' : undefined,
  };

  if (work === base) return file;
  if (work === undefined) {
    if (approved === undefined || isRejected('delete')) return file;
    const isDisplaced = !hasSameLines(assertDefined(base), approved);
    return { ...file, change: 'delete', isDisplaced, text: isDisplaced ? approved : undefined };
  }
  if (work === approved) return file;
  if (approved === undefined && base !== undefined) {
    return { ...file, merge: rebase(base, work, '', { rejections }), isDisplaced: true };
  }
  const merge = rebase(base ?? '', work, approved ?? '', { rejections, isRequested });
  const isEmptied = approved === undefined && merge.work.units.length > 0 && !merge.rows.some(isLive);
  const isUntouched = base === approved && rejections.length === 0;
  return { ...file, merge, text: isEmptied ? undefined : isUntouched ? work : renderLiveText(merge) };
}

/** Merges whole sets of files. Renames and text that the steward moved are found first, so undecided lines follow. */
export function mergeFiles(sets: ThreeWay<Files>, options: RebaseOptions = {}): FileMerge[] {
  const { rejections = [], isRequested = false } = options;
  const tracks = trackFiles(sets);
  const byTrack = routeRejectedEdits(tracks, rejections);
  const getRejections = (track: FileTrack): RejectedEdit[] => byTrack.get(track) ?? [];
  return followMovedSections(tracks).map((track) => {
    const [own = track, ...others] = track.origins ?? [];
    const followed = others.flatMap(getRejections).filter(({ lines }) => lines.length > 0);
    return mergeFile(track, [...new Set([...getRejections(own), ...followed])], isRequested);
  });
}

export const getMergedFiles = (merges: readonly FileMerge[]): Files =>
  Object.fromEntries(merges.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])));

/** Agents often have copies of the same text, and an edit must not follow that text into another agent's folder. */
const groupByFolder = (tracks: readonly FileTrack[]): FileTrack[][] => [
  ...groupBy(tracks, ({ paths }) => getContentFolder(paths.base)).values(),
];

const withSidesSwapped = (tracks: readonly FileTrack[]): FileTrack[] =>
  tracks.map((track) => ({
    ...track,
    texts: { base: track.texts.base, work: track.texts.approved, approved: track.texts.work },
  }));

/** Merges two copies of the fleet. Either side may have moved text that the other edited. */
export function mergeFleets(sets: ThreeWay<Files>): FileMerge[] {
  return groupByFolder(trackFiles(sets))
    .flatMap((tracks) => withSidesSwapped(followMovedSections(withSidesSwapped(followMovedSections(tracks)))))
    .map((track) => mergeFile(track, [], false));
}

/** If `approved` has moved text that `work` edited, the file that it moved to. */
export const findMoveDestination = (sets: ThreeWay<Files>): string | undefined =>
  groupByFolder(trackFiles(sets))
    .flatMap(followMovedSections)
    .find(({ origins = [] }) => origins.length > 1)?.paths.approved;

/** Merges two copies of the fleet, keeping both sides of a conflict. Both are the steward's, so nothing can be held. */
export function mergeKeepingBoth(base: Files, ours: Files, theirs: Files): { files: Files; clashes: string[] } {
  const merges = mergeFleets({ base, work: ours, approved: theirs });
  const keepBoth = (file: FileMerge): FileMerge =>
    file.merge
      ? { ...file, text: file.isDisplaced ? file.texts.work : renderKeepingBoth(withLostHeadings(file.merge)) }
      : file;
  const clashes = merges.flatMap(({ path, merge }) => (merge?.rows.some((row) => row.held) ? path : []));
  return { files: getMergedFiles(merges.map(keepBoth)), clashes };
}

/** The undecided lines of a file that the steward deleted, under the headings that they had. */
function getOrphanedText({ work, rows }: TextMerge): string {
  const added = rows.flatMap((row) => (row.work ? [row.work] : []));
  const wanted = new Set(
    added.flatMap((unit) => [unit, unit.parent, ...getOwners(unit).filter(({ level }) => !level)]),
  );
  return joinUnits(work.units.filter((unit) => wanted.has(unit)));
}

/** The agent's edits that a merge keeps off the disk. */
export function collectHeldChanges(file: FileMerge, origin: string): HeldChange[] {
  const { path, merge, texts } = file;
  if (!merge) return file.isDisplaced ? [holdEdit(origin, 'conflict', path, texts.approved, undefined)] : [];
  if (file.isDisplaced)
    return merge.rows.length > 0 ? [holdEdit(origin, 'deleted', path, undefined, getOrphanedText(merge))] : [];
  // An item is held together with its held sub-items.
  const held = merge.rows.filter((row) => row.held);
  const units = new Set(held.map((row) => assertDefined(row.work)));
  const topmost = (unit: TextUnit): TextUnit =>
    isNested(unit) && units.has(assertDefined(unit.owner)) ? topmost(assertDefined(unit.owner)) : unit;
  const counts = new Map<string, number>();
  return [...groupBy(held, (row) => topmost(assertDefined(row.work)))].map(([{ text, under }, rows]) => {
    // The same line can be held twice, under identical headings or items.
    const name = `${text}\n${under}`;
    const earlier = counts.get(name) ?? 0;
    counts.set(name, earlier + 1);
    const patch = createFilePatch(path, texts.approved, renderAccepted(merge, new Set(rows)).text);
    return createHeldChange(origin, 'conflict', patch, earlier > 0 ? `${name}\n${earlier}` : name);
  });
}
