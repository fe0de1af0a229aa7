// Reverts an edit in files that may have changed since. If the same line has changed again, the steward chooses.
import type { Files } from '../../base/paths/files.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { shortHash } from '../../base/text/hash.ts';
import type { ParsedDoc } from '../../base/text/units.ts';
import { getMergedFiles, mergeFiles, type FileMerge } from '../../sync/merge/merge-files.ts';
import { renderKeepingBoth } from '../../sync/merge/render-rows.ts';
import type { MergeRow, TextMerge } from '../../sync/merge/rows.ts';

export const REVERT_CHOICES = ['earlier', 'current', 'both'] as const;
export type RevertChoice = (typeof REVERT_CHOICES)[number];

/** A line or file that the edit changed, and that has changed again since. Null means that it does not exist. */
export interface RevertConflict {
  readonly id: string;
  readonly path: string;
  readonly earlier: string | null;
  readonly current: string | null;
  /** The steward's choice. Until there is one, the current text stays. */
  readonly keep: RevertChoice | undefined;
}

type ConflictingRows = Partial<Record<'earlier' | 'current', MergeRow>>;

const occursOnce = ({ units }: ParsedDoc, text: string): boolean =>
  units.filter((unit) => unit.text === text).length === 1;

/** In this merge, `base` is the text after the edit, `work` is the text before it, and `approved` is the text now. */
function findConflictingRows({ base, work, approved, rows }: TextMerge): ConflictingRows[] {
  const writtenSince = new Map(
    rows.flatMap((row) => (row.approved && !row.base && !row.work ? [[row.approved.index, row]] : [])),
  );
  const [reverse, since, overall] = [compareDocs(base, work), compareDocs(base, approved), compareDocs(work, approved)];
  const conflicts = rows.flatMap((row): ConflictingRows | [] => {
    if (row.held) return { earlier: row, current: row.replaces };
    if (row.change !== 'add' || !row.work) return [];
    // The edit removed this line, and it was later written again, in other words or under another heading.
    const isUnique = occursOnce(work, row.text) && occursOnce(approved, row.text);
    const moved = isUnique ? approved.units.find(({ text }) => text === row.text)?.index : undefined;
    const current = writtenSince.get(moved ?? overall.reworded.get(row.work.index) ?? -1);
    return current ? { earlier: row, current } : [];
  });
  // The edit added a line, and it was later reworded.
  const paired = new Set(conflicts.map(({ current }) => current));
  for (const [from, to] of since.reworded) {
    const current = writtenSince.get(to);
    if (current && !paired.has(current) && reverse.to[from] === -1 && !reverse.reworded.has(from))
      conflicts.push({ current });
  }
  return conflicts;
}

/** Takes the files from before the edit, from after it, and as they are now. */
export function revertEdit(
  { before, after, now }: Readonly<Record<'before' | 'after' | 'now', Files>>,
  getChoice: (id: string) => RevertChoice | undefined,
): { files: Files; conflicts: RevertConflict[] } {
  const conflicts: RevertConflict[] = [];
  function ask(path: string, earlier: string | null, current: string | null): RevertChoice {
    const id = shortHash(path, earlier, current).slice(0, 8);
    const keep = getChoice(id);
    if (!conflicts.some((each) => each.id === id)) conflicts.push({ id, path, earlier, current, keep });
    return keep ?? 'current';
  }

  function getText({ paths, texts, text, merge, isDisplaced }: FileMerge): string | undefined {
    if (texts.approved === texts.base) return texts.work;
    // A file that was deleted later stays deleted. If the edit created a file that was changed later, ask.
    if (isDisplaced) return merge || ask(paths.approved, null, text ?? null) === 'earlier' ? undefined : text;
    if (!merge) return text;
    const dropped = new Set<MergeRow | undefined>();
    for (const { earlier, current } of findConflictingRows(merge)) {
      const keep =
        earlier?.text === current?.text ? 'current' : ask(paths.approved, earlier?.text ?? null, current?.text ?? null);
      if (keep !== 'both') dropped.add(keep === 'earlier' ? current : earlier);
    }
    return renderKeepingBoth({ ...merge, rows: merge.rows.filter((row) => !dropped.has(row)) });
  }

  const merges = mergeFiles({ base: after, work: before, approved: now });
  return { files: getMergedFiles(merges.map((file) => ({ ...file, text: getText(file) }))), conflicts };
}
