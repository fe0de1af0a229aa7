// The inbox is the difference from what is approved, so it cannot show that lines which were never decided have gone.
// A machine therefore keeps the text from before a wipe as a hold, until none of its lines is missing or the steward decides.
import { sure } from '../../base/errors.ts';
import { groupBy } from '../../base/group-by.ts';
import { once } from '../../base/memoize.ts';
import { withEdits, type Files } from '../../base/paths/paths.ts';
import { compare } from '../../base/text/compare.ts';
import { MAX_PHRASE_LENGTH } from '../../base/text/match.ts';
import { needsOwner, parseDoc, unitTexts, type Doc, type Unit } from '../../base/text/units.ts';
import { isFrame } from './additions.ts';
import { holdOf, type Hold } from './holds.ts';
import { liveText } from './layout.ts';
import { filesOf, type FileMerge } from './merge-files.ts';
import { rebase } from './rebase.ts';
import { findRenames } from './renames.ts';
import type { Verdict } from './verdicts.ts';
import { wipeOf } from './wipe.ts';

/** So many undecided lines at once are worth an alarm, however large their file is. */
const MANY_LINES = 10;
/** A file that is written afresh at every turn must not grow the snapshot for ever. History has the others. */
const MAX_WIPES_PER_FILE = 10;

export const isWipe = ({ cause }: Hold): boolean => cause === 'wiped';

/** The lines of a text that another lacks, in any wording. */
function goneFrom(before: Doc, after: Doc): Unit[] {
  const { to, reworded } = compare(before, after);
  return before.units.filter(({ index }) => to[index] === -1 && !reworded.has(index));
}

const isAlarming = (before: string, after: string | undefined, gone: readonly Unit[]): boolean =>
  gone.length >= MANY_LINES || (gone.length > 0 && wipeOf(before, after) !== undefined);

/** The holds, with one more for each of the `written` files that has just been wiped. */
export function withWipes(
  holds: readonly Hold[],
  before: Files,
  after: Files,
  written: readonly string[],
  origin: string,
): Hold[] {
  const renames = once(() => findRenames(before, after));
  const wipes = written.flatMap((path) => {
    const old = before[path];
    const now = after[path] ?? after[renames().get(path) ?? ''];
    if (old === undefined || now?.startsWith(old)) return [];
    const isWiped = isAlarming(old, now, goneFrom(parseDoc(old), parseDoc(now ?? '')));
    return isWiped ? holdOf(origin, 'wiped', { path, heading: '', before: null, after: old }) : [];
  });
  const all = [...holds, ...wipes];
  // The oldest stays, since it is the one that had the most to lose.
  const surplus = new Set(
    [...groupBy(all.filter(isWipe), ({ path }) => path).values()].flatMap((own) =>
      own.slice(1, 1 - MAX_WIPES_PER_FILE),
    ),
  );
  return all.filter((hold) => !surplus.has(hold));
}

/** The text `now`, with the lines of `old` back that the verdict names. */
export const unwiped = (old: string, now: string | undefined, verdict: Verdict): string =>
  liveText(rebase(old, now ?? '', old, { verdicts: [{ ...verdict, kind: 'remove' }] }));

/** The workspace with the lines back that the steward asked for. They are the agent's, and undecided as they were. */
export function withWipesUndone(work: Files, wipes: readonly Hold[], verdicts: readonly Verdict[]): Files {
  const restored: Record<string, string> = {};
  for (const { id, after } of wipes.toReversed()) {
    const verdict = verdicts.find(({ hold, kind }) => hold === id && kind === 'unwipe');
    if (verdict) restored[verdict.path] = unwiped(sure(after), restored[verdict.path] ?? work[verdict.path], verdict);
  }
  return wipes.length > 0 ? withEdits(work, restored) : work;
}

/** A wipe that the steward has not decided on. With no `lost` lines it has nothing to tell, and is dropped. */
export interface OpenWipe {
  /** Its text is the file as it would be by now, had it not been wiped. */
  readonly hold: Hold;
  readonly doc: Doc;
  /** All of that text's lines that the file lacks, and those among them that were undecided and are in no other file. */
  readonly gone: readonly Unit[];
  readonly lost: readonly Unit[];
}

/** Each deployment reaches the text from before a wipe as it does the workspace, so that no decided line returns with it. */
export function openWipes(
  wipes: readonly Hold[],
  merges: readonly FileMerge[],
  verdicts: readonly Verdict[],
): OpenWipe[] {
  const everywhere = once(() => new Set(Object.values(filesOf(merges)).flatMap(unitTexts)));
  const byPath = once(
    () => new Map(merges.flatMap((file) => Object.values(file.paths).map((path) => [path, file] as const))),
  );
  return wipes.flatMap((hold): OpenWipe[] => {
    const own = verdicts.filter((verdict) => verdict.hold === hold.id);
    if (own.some(({ kind }) => kind === 'unwipe' || kind === 'dismiss')) return [];
    const file = byPath().get(hold.path);
    const { base = '', approved = '' } = (file?.origins?.[0] ?? file)?.texts ?? {};
    const onFile = verdicts.filter(({ path, hold: id }) => id === undefined && [hold.path, file?.path].includes(path));
    const text = liveText(rebase(base, sure(hold.after), approved, { verdicts: [...onFile, ...own] }));

    const doc = parseDoc(text);
    const gone = goneFrom(doc, parseDoc(file?.text ?? ''));
    const { from } = compare(parseDoc(approved), doc);
    const [lost, missing] = [new Set<Unit>(), new Set(gone)];
    for (const unit of gone.filter(({ index }) => from[index] === -1)) {
      const { owner } = unit;
      // A short line among lost ones may be in another file by chance.
      const isPhrase = unit.text.length <= MAX_PHRASE_LENGTH && lost.has(doc.units[unit.index - 1] ?? unit);
      const hasMovedAway = needsOwner(unit)
        ? owner !== undefined && from[owner.index] === -1 && !isFrame(owner) && missing.has(owner) && !lost.has(owner)
        : everywhere().has(unit.text) && !isPhrase;
      if (!hasMovedAway && !isFrame(unit)) lost.add(unit);
    }
    const told = isAlarming(text, file?.text, [...lost]) ? [...lost] : [];
    return [{ hold: { ...hold, path: file?.path ?? hold.path, after: text }, doc, gone, lost: told }];
  });
}
