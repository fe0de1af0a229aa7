// Finds the wipes in a version, with the inbox's own tests for a move and for a wipe.
import { memoizeWeak } from '../../base/memoize.ts';
import { detectWipe, type Wipe } from '../../sync/merge/detect-wipe.ts';
import { rebase } from '../../sync/merge/rebase.ts';
import { renderAccepted } from '../../sync/merge/render-rows.ts';
import { ChangeGroups } from '../../sync/steward/change-groups.ts';
import { findFileMoves, type ChangedFile } from '../inbox/moves.ts';
import { findAddedLines, type TextEdit } from './blame.ts';

type FileEdit = TextEdit & { readonly path: string };

/** Cached, because one version can wipe many files. */
const getAddedLines = memoizeWeak(({ before, after }: FileEdit) => findAddedLines(before, after));

function toChangedFile({ path, before = '', after }: FileEdit): ChangedFile {
  const merge = rebase(before, after ?? '', before);
  return { path, merge, groups: new ChangeGroups(merge, path), text: after ?? '', isDeleted: after === undefined };
}

/** `all` are the version's edits. Text that it added to another file was moved, and counts as still there. */
export function detectVersionWipe(edit: FileEdit, all: readonly FileEdit[]): Wipe | undefined {
  const { path, before, after } = edit;
  const wipe = detectWipe(before, after);
  if (!wipe) return undefined;
  // Merging every file of a large version would be slow, and most have none of this text.
  const lost = new Set(findAddedLines(after, before));
  const takers = all.filter((other) => other.path !== path && getAddedLines(other).some((line) => lost.has(line)));
  if (takers.length === 0) return wipe;
  const file = toChangedFile(edit);
  const moves = findFileMoves([file, ...takers.map(toChangedFile)]).filter(({ from }) => from.file === file);
  if (moves.length === 0) return wipe;
  if (file.isDeleted) return undefined;
  const moved = new Set(moves.flatMap(({ from }) => from.groups));
  const rows = file.groups.all.filter((group) => !moved.has(group)).flat();
  return detectWipe(before, renderAccepted(file.merge, file.groups.withHeadings(rows)).text);
}
