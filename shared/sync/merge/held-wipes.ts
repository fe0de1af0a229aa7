// The inbox is the difference from the approved text, so it cannot show that undecided lines were deleted. A machine
// therefore saves the text from before a wipe as a held change, until its lines are back or the steward decides.
import { groupBy } from '../../base/collections.ts';
import { assertDefined } from '../../base/errors.ts';
import { once } from '../../base/memoize.ts';
import { withEdits, type Files } from '../../base/paths/files.ts';
import { compareDocs } from '../../base/text/compare.ts';
import { MAX_PHRASE_LENGTH } from '../../base/text/match.ts';
import { getUnitTexts, needsOwner, parseDoc, type ParsedDoc, type TextUnit } from '../../base/text/units.ts';
import { isHeadingOrTable } from './additions.ts';
import { detectLoss } from './detect-wipe.ts';
import { createHeldChange, type HeldChange } from './held-changes.ts';
import { getMergedFiles, type FileMerge } from './merge-files.ts';
import { dropRejected, rebase } from './rebase.ts';
import type { RejectedEdit } from './rejected-edits.ts';
import { findRenames } from './renames.ts';
import { renderLiveText } from './render-rows.ts';
import { indexByPath } from './rows.ts';

/** Losing this many undecided lines at once counts as a wipe, however large the file is. */
const MANY_LINES = 10;
/** A file that is rewritten at every turn must not grow the snapshot forever. Older texts are still in the history. */
const MAX_WIPES_PER_FILE = 10;

export const isHeldWipe = ({ cause }: HeldChange): boolean => cause === 'wiped';

/** The lines of a text that the other does not have, even reworded. */
function findMissingUnits(before: ParsedDoc, after: ParsedDoc): TextUnit[] {
  const { to, reworded } = compareDocs(before, after);
  return before.units.filter(({ index }) => to[index] === -1 && !reworded.has(index));
}

/** The file's new size does not matter here: no other change would show that undecided lines are gone. */
const countsAsWipe = (before: string, after: string | undefined, gone: readonly TextUnit[]): boolean =>
  gone.length >= MANY_LINES || (gone.length > 0 && detectLoss(before, after) !== undefined);

/** Adds a held change for each file in `changedPaths` that was just wiped. */
export function holdNewWipes(
  heldChanges: readonly HeldChange[],
  before: Files,
  after: Files,
  changedPaths: readonly string[],
  origin: string,
): HeldChange[] {
  const renames = once(() => findRenames(before, after));
  const wipes = changedPaths.flatMap((path) => {
    const old = before[path];
    const now = after[path] ?? after[renames().get(path) ?? ''];
    if (old === undefined || now?.startsWith(old)) return [];
    const isWiped = countsAsWipe(old, now, findMissingUnits(parseDoc(old), parseDoc(now ?? '')));
    return isWiped ? createHeldChange(origin, 'wiped', { path, heading: '', before: null, after: old }) : [];
  });
  const all = [...heldChanges, ...wipes];
  // Always keep the oldest, which has the most to lose.
  const byFile = groupBy(all.filter(isHeldWipe), ({ path }) => path);
  const surplus = new Set([...byFile.values()].flatMap((own) => own.slice(1, 1 - MAX_WIPES_PER_FILE)));
  return all.filter((hold) => !surplus.has(hold));
}

/** The text `now`, with the lines of `old` restored that the rejection names. */
export const restoreWipedLines = (old: string, now: string | undefined, rejection: RejectedEdit): string =>
  dropRejected(old, now ?? '', [{ ...rejection, kind: 'remove' }]);

/** Restores the wiped lines that the steward asked for. They are the agent's undecided changes again. */
export function withWipesUndone(work: Files, wipes: readonly HeldChange[], rejections: readonly RejectedEdit[]): Files {
  const restored: Record<string, string> = {};
  for (const { id, after } of wipes.toReversed()) {
    const rejection = rejections.find(({ hold, kind }) => hold === id && kind === 'unwipe');
    if (!rejection) continue;
    const { path } = rejection;
    restored[path] = restoreWipedLines(assertDefined(after), restored[path] ?? work[path], rejection);
  }
  return withEdits(work, restored);
}

/** A wipe that the steward has not decided on. It is dropped once it has no `lost` lines. */
export interface OpenWipe {
  /** Its `after` is the file as it would be now without the wipe. */
  readonly hold: HeldChange;
  readonly doc: ParsedDoc;
  /** `gone`: all lines of that text that the file lacks. `lost`: those that were undecided and are in no other file. */
  readonly gone: readonly TextUnit[];
  readonly lost: readonly TextUnit[];
}

/** Applies a deployment to the text saved from before each wipe, so that restoring it brings back no decided line. */
export function findOpenWipes(
  wipes: readonly HeldChange[],
  merges: readonly FileMerge[],
  rejections: readonly RejectedEdit[],
): OpenWipe[] {
  const getAllLines = once(() => new Set(Object.values(getMergedFiles(merges)).flatMap(getUnitTexts)));
  const byPath = once(() => indexByPath(merges));
  return wipes.flatMap((hold): OpenWipe[] => {
    const own = rejections.filter((rejection) => rejection.hold === hold.id);
    if (own.some(({ kind }) => kind === 'unwipe' || kind === 'dismiss')) return [];
    const file = byPath().get(hold.path);
    const { base = '', approved = '' } = (file?.origins?.[0] ?? file)?.texts ?? {};
    const onFile = rejections.filter(
      ({ path, hold: id }) => id === undefined && [hold.path, file?.path].includes(path),
    );
    const text = renderLiveText(rebase(base, assertDefined(hold.after), approved, { rejections: [...onFile, ...own] }));

    const doc = parseDoc(text);
    const gone = findMissingUnits(doc, parseDoc(file?.text ?? ''));
    const { from } = compareDocs(parseDoc(approved), doc);
    const [lost, missing] = [new Set<TextUnit>(), new Set(gone)];
    for (const unit of gone.filter(({ index }) => from[index] === -1)) {
      const { owner } = unit;
      // A short line that follows a lost line may be in another file only by chance.
      const isPhrase = unit.text.length <= MAX_PHRASE_LENGTH && lost.has(doc.units[unit.index - 1] ?? unit);
      const isOwnerGone = owner && from[owner.index] === -1 && !isHeadingOrTable(owner) && missing.has(owner);
      const hasMovedAway = needsOwner(unit)
        ? isOwnerGone && !lost.has(owner)
        : getAllLines().has(unit.text) && !isPhrase;
      if (!hasMovedAway && !isHeadingOrTable(unit)) lost.add(unit);
    }
    const reported = countsAsWipe(text, file?.text, [...lost]) ? [...lost] : [];
    return [{ hold: { ...hold, path: file?.path ?? hold.path, after: text }, doc, gone, lost: reported }];
  });
}
