import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { curatedFolderOf } from '../../base/paths/fleet-layout.ts';
import { pathsOf, type Files } from '../../base/paths/paths.ts';
import { excerptOf, isNested, ownersOver, sameLines, type Unit } from '../../base/text/units.ts';
import { holdOf, type Hold } from './holds.ts';
import { bothKeptText, liveText, take } from './layout.ts';
import { followingMoves } from './moved-sections.ts';
import { patchOf } from './patch.ts';
import { rebase, type RebaseOptions } from './rebase.ts';
import { findRenames } from './renames.ts';
import { isLive, type Merge } from './rows.ts';
import { verdictsByTrack } from './verdict-files.ts';
import type { Verdict } from './verdicts.ts';

type Sides<T> = Readonly<Record<'base' | 'work' | 'approved', T>>;

/** One file's path and text in each of the three sets. An undefined text means that the file does not exist there. */
export interface Track {
  readonly paths: Sides<string>;
  readonly texts: Sides<string | undefined>;
  /** If the steward moved text between files: the real files from which `base` and `work` were assembled. */
  readonly origins?: readonly Track[];
}

export interface FileMerge extends Track {
  /** The file's path and text in the workspace after the merge. */
  readonly path: string;
  readonly text: string | undefined;
  readonly verdicts: readonly Verdict[];
  /** Absent if the agent changed no line. */
  readonly merge?: Merge;
  /** What the agent did to the file as a whole, if that is still undecided. */
  readonly change?: 'delete' | 'rename';
  /** Whether the agent's edit cannot stay on disk, because one side deleted the file and the other edited it. */
  readonly displaced?: boolean;
}

function tracksOf({ base, work, approved }: Sides<Files>): Track[] {
  const byAgent = findRenames(base, work);
  const bySteward = findRenames(base, approved);
  // If the other side has its own file of the new name, treat the rename as a removal and an addition.
  const renamed = (path: string, own: Map<string, string>, other: Map<string, string>, others: Files): string => {
    const to = own.get(path);
    return to !== undefined && (!(to in others) || other.get(path) === to) ? to : path;
  };
  const known = Object.keys(base).map((path) => ({
    base: path,
    work: renamed(path, byAgent, bySteward, approved),
    approved: renamed(path, bySteward, byAgent, work),
  }));
  const claimed = new Set(known.flatMap((paths) => Object.values(paths)));
  const fresh = pathsOf(work, approved).flatMap((path) =>
    claimed.has(path) ? [] : [{ base: path, work: path, approved: path }],
  );
  return [...known, ...fresh].map((paths) => ({
    paths,
    texts: { base: base[paths.base], work: work[paths.work], approved: approved[paths.approved] },
  }));
}

function mergeFile(track: Track, verdicts: readonly Verdict[], owed: boolean): FileMerge {
  const { paths, texts } = track;
  const { base, work, approved } = texts;
  const rejected = (kind: Verdict['kind']): boolean => verdicts.some((verdict) => verdict.kind === kind);
  const renamed =
    paths.work !== paths.base && paths.approved === paths.base && approved !== undefined && !rejected('rename');
  const file: FileMerge = {
    ...track,
    verdicts,
    path: renamed ? paths.work : paths.approved,
    text: approved,
    change: renamed ? 'rename' : undefined,
  };

  if (work === base) return file;
  if (work === undefined) {
    if (approved === undefined || rejected('delete')) return file;
    const displaced = !sameLines(sure(base), approved);
    return { ...file, change: 'delete', displaced, text: displaced ? approved : undefined };
  }
  if (work === approved) return file;
  if (approved === undefined && base !== undefined) {
    return { ...file, merge: rebase(base, work, '', { verdicts }), displaced: true };
  }
  const merge = rebase(base ?? '', work, approved ?? '', { verdicts, owed });
  const emptied = approved === undefined && merge.work.units.length > 0 && !merge.rows.some(isLive);
  const isUntouched = base === approved && verdicts.length === 0;
  return { ...file, merge, text: emptied ? undefined : isUntouched ? work : liveText(merge) };
}

/** Merges whole sets of files. Renames and text that the steward moved are found first, so undecided lines follow. */
export function mergeFiles(sets: Sides<Files>, { verdicts = [], owed = false }: RebaseOptions = {}): FileMerge[] {
  const tracks = tracksOf(sets);
  const byTrack = verdictsByTrack(tracks, verdicts);
  const verdictsOn = (track: Track): Verdict[] => byTrack.get(track) ?? [];
  return followingMoves(tracks).map((track) => {
    const [own = track, ...others] = track.origins ?? [];
    const followed = others.flatMap(verdictsOn).filter(({ lines }) => lines.length > 0);
    return mergeFile(track, [...new Set([...verdictsOn(own), ...followed])], owed);
  });
}

export const filesOf = (merges: readonly FileMerge[]): Files =>
  Object.fromEntries(merges.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]])));

/** Agents often have copies of the same text, and an edit must not follow that text into another agent's folder. */
const byFolder = (tracks: readonly Track[]): Track[][] => [
  ...groupBy(tracks, ({ paths }) => curatedFolderOf(paths.base)).values(),
];

const withSidesSwapped = (tracks: readonly Track[]): Track[] =>
  tracks.map((track) => ({
    ...track,
    texts: { base: track.texts.base, work: track.texts.approved, approved: track.texts.work },
  }));

/** Merges two copies of the fleet. Either side may have moved text that the other edited. */
export function mergeFleets(sets: Sides<Files>): FileMerge[] {
  return byFolder(tracksOf(sets))
    .flatMap((tracks) => withSidesSwapped(followingMoves(withSidesSwapped(followingMoves(tracks)))))
    .map((track) => mergeFile(track, [], false));
}

/** If `approved` has moved text that `work` edited, the file that it moved to. */
export const newHomeOfEdits = (sets: Sides<Files>): string | undefined =>
  byFolder(tracksOf(sets))
    .flatMap(followingMoves)
    .find(({ origins = [] }) => origins.length > 1)?.paths.approved;

/** Merges two copies of the fleet, keeping both sides of a conflict. Both are the steward's, so nothing can be held. */
export function mergeKeepingBoth(base: Files, ours: Files, theirs: Files): { files: Files; clashes: string[] } {
  const merges = mergeFleets({ base, work: ours, approved: theirs });
  return {
    files: filesOf(
      merges.map((file) =>
        file.merge ? { ...file, text: file.displaced ? file.texts.work : bothKeptText(file.merge) } : file,
      ),
    ),
    clashes: merges.flatMap(({ path, merge }) => (merge?.rows.some((row) => row.held) ? path : [])),
  };
}

/** The undecided lines of a file that the steward deleted, under the headings that they had. */
function orphanedText({ work, rows }: Merge): string {
  const added = rows.flatMap((row) => (row.work ? [row.work] : []));
  const wanted = new Set(
    added.flatMap((unit) => [unit, unit.parent, ...ownersOver(unit).filter(({ level }) => !level)]),
  );
  return excerptOf(work.units.filter((unit) => wanted.has(unit)));
}

/** The agent's edits that a merge keeps off the disk. */
export function holdsOf(file: FileMerge, origin: string): Hold[] {
  const { path, merge, texts } = file;
  if (file.displaced && !merge) return [holdOf(origin, 'conflict', patchOf(path, texts.approved, undefined))];
  if (!merge) return [];
  if (file.displaced)
    return merge.rows.length > 0 ? [holdOf(origin, 'deleted', patchOf(path, undefined, orphanedText(merge)))] : [];
  // An item is held together with its held sub-items.
  const held = merge.rows.filter((row) => row.held);
  const units = new Set(held.map((row) => sure(row.work)));
  const topmost = (unit: Unit): Unit =>
    isNested(unit) && units.has(sure(unit.owner)) ? topmost(sure(unit.owner)) : unit;
  const counts = new Map<string, number>();
  return [...groupBy(held, (row) => topmost(sure(row.work)))].map(([{ text, under }, rows]) => {
    // The same line can be held twice, under identical headings or items.
    const name = `${text}\n${under}`;
    const earlier = counts.get(name) ?? 0;
    counts.set(name, earlier + 1);
    const patch = patchOf(path, texts.approved, take(merge, new Set(rows)).text);
    return holdOf(origin, 'conflict', patch, earlier > 0 ? `${name}\n${earlier}` : name);
  });
}
