// Follows one line back through its earlier wordings and files.
import type { FileText } from '../../../shared/base/paths/files.ts';
import {
  countCopies,
  findLine,
  followLinesBack,
  getLineKey,
  type LineKey,
} from '../../../shared/review/history/blame.ts';
import { findMovedLine, findRewordedLine, isDistinctive } from '../../../shared/review/history/earlier-line.ts';
import type { Origin } from '../../../shared/review/history/origin.ts';
import type { LineEventKind } from '../../../shared/review/history/story.ts';
import { walkFileEdits, type FileEdit } from './blame.ts';
import type { HistorySource } from './source.ts';
import { readCommitEdits, type HistoryStep } from './steps.ts';

/** `path` is a path in the open project. */
export interface LinePlace {
  readonly path: string;
  readonly key: LineKey;
}

/** One version's edit to a line, with the line's place afterwards. An edit that is not committed has no `step`. */
export interface LineEdit extends LinePlace {
  readonly kind: LineEventKind;
  readonly origin: Origin;
  readonly step: HistoryStep | undefined;
  /** For a move: the file that it came from. */
  readonly from?: string;
}

/** The file's texts that no commit has: as it is on disk, and as it is in the editor. */
export interface UncommittedTexts {
  readonly saved?: FileText;
  readonly draft?: FileText;
}

async function* walkEdits(
  source: HistorySource,
  { path, key }: LinePlace,
  { saved, draft }: UncommittedTexts,
): AsyncGenerator<FileEdit & { readonly isDraft?: boolean }> {
  if (draft !== undefined) yield { path, before: saved, after: draft, isDraft: true };
  yield* walkFileEdits(source, path, saved, key.text);
}

/** A line that a person adds may be an old one that they restored. An agent that repeats a line has written it anew. */
const mayBeRestored = ({ kind }: Origin, { before }: FileEdit, text: string): boolean =>
  kind !== 'machine' &&
  (kind === 'undo' || before === undefined || (kind !== 'decision' && kind !== 'record' && isDistinctive(text)));

/** Yields the newest edit first. It reads only as far as the caller does. */
export async function* walkLineEdits(
  source: HistorySource,
  place: LinePlace,
  uncommitted: UncommittedTexts = {},
): AsyncGenerator<LineEdit, void> {
  let { key } = place;
  /** The edit that added the line, while the search for an earlier version with that line goes on. */
  let added: LineEdit | undefined;
  for await (const edit of walkEdits(source, place, uncommitted)) {
    const { path, step, before, after = '' } = edit;
    const growth = countCopies(after, key.text) - countCopies(before, key.text);
    if (growth === 0 && !edit.renamedFrom) continue;
    if (added) {
      if (growth >= 0) continue;
      yield { ...added, kind: 'restored' };
      added = undefined;
      continue;
    }
    const line = findLine(after, key);
    const earlierKey = followLinesBack(edit)(key);
    if (line === undefined || (earlierKey && !edit.renamedFrom)) {
      key = earlierKey ?? key;
      continue;
    }
    const origin: Origin = step
      ? await source.readOrigin(step.commit)
      : { kind: edit.isDraft ? 'draft' : 'uncommitted' };
    const lineEdit = { path, key, origin, step };
    if (earlierKey) {
      yield { ...lineEdit, kind: 'moved', from: edit.renamedFrom };
      key = earlierKey;
      continue;
    }
    const others = step
      ? await readCommitEdits(source, step.id, step.commit, (file, isNew) => !isNew && file !== path)
      : [];
    const moved = findMovedLine(after, line, others);
    if (moved) {
      const from = moved.edit.renamedFrom ?? moved.edit.path;
      yield { ...lineEdit, kind: 'moved', from };
      const earlierPlace = { path: from, key: getLineKey(moved.edit.before, moved.line) };
      return yield* walkLineEdits({ ...source, head: moved.edit.previous }, earlierPlace);
    }
    const reworded = findRewordedLine(edit, line);
    if (reworded !== undefined) {
      yield { ...lineEdit, kind: 'reworded' };
      const earlierPlace = { path: edit.renamedFrom ?? path, key: getLineKey(before, reworded) };
      const earlierSource = step ? { ...source, head: edit.previous } : source;
      return yield* walkLineEdits(earlierSource, earlierPlace, edit.isDraft ? { saved: before } : {});
    }
    added = { ...lineEdit, kind: 'written' };
    if (!mayBeRestored(origin, edit, key.text)) break;
  }
  if (added) yield added;
}
