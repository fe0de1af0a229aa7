// The smallest changes that could make a file or its pins fit.
import { assertDefined } from '../../base/errors.ts';
import { baseName } from '../../base/paths/files.ts';
import { formatList, formatNumber, formatShortList, pluralize } from '../../base/text/format.ts';
import { getLineNumber } from '../../base/text/lines.ts';
import { getUnitTexts, parseDoc } from '../../base/text/units.ts';
import {
  findBootFile,
  isAttempted,
  LIMIT_KINDS,
  LIMIT_LABELS,
  type LimitKind,
} from '../../runtimes/common/boot/boot.ts';
import { getLineCoverage } from '../../runtimes/common/boot/coverage.ts';
import { getRuntimeRoot, stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import { isLocked } from '../../sync/fleet/policies.ts';
import { formatPathForAgent } from '../../sync/fleet/render.ts';
import { isPinBroken } from '../pins/check.ts';
import { findPinPassages } from '../pins/locate.ts';
import { findRepeats, movePartsOut, withoutParts, withPartsOnTop } from './moves.ts';
import {
  createOverlapTest,
  findEnclosingSections,
  getRangeLength,
  listEntryParts,
  listSectionParts,
  type MovablePart,
} from './parts.ts';
import {
  findSmallestPassing,
  listCutPins,
  listNewlyBrokenPins,
  runFitTrial,
  type FitChange,
  type FitTrial,
  type OversizedFile,
} from './trial.ts';

export interface FitIdea {
  readonly kind: 'move-out' | 'move-up' | 'move-in' | 'drop-repeats' | 'pointer' | 'raise';
  readonly title: string;
  readonly detail: string;
  readonly change: FitChange;
}

type Goal = (trial: FitTrial) => boolean;

/** Files that load earlier use up the total budget, so shortening the largest of them is tried too. */
const MAX_EARLIER_FILES = 2;

const countParts = (parts: readonly MovablePart[]): string =>
  parts[0]?.level ? pluralize(parts.length, 'section') : pluralize(parts.length, 'entry', 'entries');

const listTitles = (parts: readonly MovablePart[]): string =>
  formatShortList(parts.toSorted((a, b) => a.from - b.from).flatMap(({ title }) => (title ? [title] : [])));

/** Takes as few of the ranked parts as possible. Then replaces the last with the smallest section of the same rank that also works. */
function pickFewestParts(
  ranked: readonly MovablePart[],
  rank: (part: MovablePart) => number,
  passes: (parts: readonly MovablePart[]) => boolean,
): MovablePart[] | undefined {
  const needed = findSmallestPassing(ranked.length, (some) => passes(ranked.slice(0, some)));
  if (needed === undefined) return undefined;
  const [first, last] = [ranked.slice(0, needed - 1), assertDefined(ranked[needed - 1])];
  const smaller = ranked
    .slice(needed)
    .filter((part) => part.level > 0 && rank(part) === rank(last) && getRangeLength(part) < getRangeLength(last));
  const choices = [...smaller.toSorted((a, b) => getRangeLength(a) - getRangeLength(b)), last];
  const chosen =
    findSmallestPassing(choices.length, (place) => passes([...first, assertDefined(choices[place - 1])])) ??
    choices.length;
  return [...first, assertDefined(choices[chosen - 1])];
}

/** The memory file that receives text moved out of `name`. Returns its name in the workspace and its path in the project. */
function getNotesFile(name: string, path: string): [name: string, path: string] {
  const base = `${baseName(name).replace(/\.md$/i, '').toLowerCase()}-details.md`;
  const nameInFolder = getRuntimeRoot(name) === '@memory' ? name : stripHomePrefix(name);
  const notes = getRuntimeRoot(name) === '@memory' ? `@memory/${base}` : `memory/${base}`;
  return [getRuntimeRoot(name) === '@home' ? `@home/${notes}` : notes, path.slice(0, -nameInFolder.length) + notes];
}

function suggestMoveOut(oversized: OversizedFile, current: FitTrial, sourceName: string, goal: Goal): FitIdea[] {
  const { forecast, boot } = current;
  const path = forecast.sources[sourceName];
  const text = path && oversized.texts[path];
  const file = findBootFile(boot, sourceName);
  if (!path || !text || !file) return [];
  const [notesName, notesPath] = getNotesFile(sourceName, path);
  // The memory folder's path differs between machines, and the agent knows it already.
  const pathForAgent =
    getRuntimeRoot(sourceName) === '@memory'
      ? baseName(notesName)
      : formatPathForAgent(notesName, forecast.profile, forecast.source.layout);
  // Lock the new file too. Otherwise the agent could add to text that was locked, without review.
  const { bootInput } = oversized;
  const locks =
    bootInput.kind === 'agent' && isLocked(sourceName, bootInput.syncState.config.policies) ? notesName : undefined;
  const buildChange = (parts: readonly MovablePart[]): FitChange => {
    const [remainingText, notes] = movePartsOut(text, parts, oversized.texts[notesPath] ?? '', pathForAgent);
    return { drafts: { [path]: remainingText, [notesPath]: notes }, locks };
  };

  const isPinned = createOverlapTest(current.pins.flatMap(({ pin }) => findPinPassages(pin, text).flat()));
  const coverage = getLineCoverage(text, forecast.source.files[sourceName] ?? '', file);
  const lostShare = (part: MovablePart): number => {
    const lineCount = getLineNumber(text.slice(part.from, part.to).trimEnd(), Infinity);
    const lines = coverage.slice(part.line - 1, part.line - 1 + lineCount);
    return lines.filter(({ fate }) => fate !== 'kept').length / Math.max(1, lines.length);
  };
  const onDisk = new Set(getUnitTexts(forecast.source.files[sourceName] ?? ''));
  const isUndecided = createOverlapTest(
    parseDoc(text).units.flatMap((unit) =>
      onDisk.has(unit.text) ? [] : { from: unit.offset, to: unit.offset + unit.raw.length },
    ),
  );
  const isHuge = (part: MovablePart): boolean => getRangeLength(part) > text.length / 2;
  const attempts = [
    () => listSectionParts(text, (part) => isPinned(part) || isHuge(part)),
    () => listEntryParts(text).filter((part) => !isPinned(part)),
  ];
  for (const listParts of attempts) {
    // Move text that is already cut first, so that the agent loses as little as possible of what it reads today.
    // Move text with undecided changes last, because the agent is working with it.
    const shares = new Map(listParts().map((part) => [part, isUndecided(part) ? -1 : lostShare(part)]));
    const rank = (part: MovablePart): number => Math.ceil((shares.get(part) ?? 0) * 2);
    const ranked = [...shares.keys()].toSorted(
      (a, b) => rank(b) - rank(a) || (a.level ? getRangeLength(b) - getRangeLength(a) : b.from - a.from),
    );
    const parts = pickFewestParts(ranked, rank, (some) => goal(runFitTrial(oversized, buildChange(some))));
    if (!parts) continue;
    const title = `Move ${countParts(parts)} from ${sourceName} to ${notesName}`;
    const detail = `${listTitles(parts) ? `Sections: ${listTitles(parts)}. ` : ''}A pointer stays behind, so that the agent can read the moved text when it needs it.${locks ? ` The new file is locked, as ${sourceName} is.` : ''}`;
    return [{ kind: 'move-out', title, detail, change: buildChange(parts) }];
  }
  return [];
}

/** Moves the sections with cut pins to the top of `target`. If that does not work, moves only their entries. */
function suggestMoveUp(oversized: OversizedFile, current: FitTrial, target: string, goal: Goal): FitIdea[] {
  const { sources } = current.forecast;
  const [from, to] = [sources[oversized.file], sources[target]];
  const text = from && oversized.texts[from];
  if (!from || !to || !text) return [];
  const pins = listCutPins(oversized, current).map(({ pin }) => pin);
  const passages = pins.flatMap((pin) => findPinPassages(pin, text));
  const starts = passages.flatMap(([first]) => first ?? []);
  const outermost = findEnclosingSections(text, starts);
  const entries = pins.every((pin) => pin.text) ? listEntryParts(text).filter(createOverlapTest(passages.flat())) : [];

  for (const parts of [outermost, entries].filter((some) => some.length > 0)) {
    const remainingText = withoutParts(text, parts);
    const drafts = {
      [from]: remainingText,
      [to]: withPartsOnTop(from === to ? remainingText : (oversized.texts[to] ?? ''), text, parts),
    };
    if (!goal(runFitTrial(oversized, { drafts }))) continue;
    const what = listTitles(parts) ? `“${listTitles(parts)}”` : `the pinned ${parts.length > 1 ? 'lines' : 'line'}`;
    const detail =
      from === to
        ? 'The top of the file reaches the prompt.'
        : `Every kind of session loads ${target}, so every session will see this text, whoever it talks to.`;
    const kind = from === to ? 'move-up' : 'move-in';
    return [{ kind, title: `Move ${what} to the top of ${target}`, detail, change: { drafts } }];
  }
  return [];
}

function suggestDropRepeats(oversized: OversizedFile, current: FitTrial): FitIdea[] {
  const path = current.forecast.sources[oversized.file];
  const text = path && oversized.texts[path];
  const repeats = text ? findRepeats(text) : [];
  if (!path || !text || repeats.length === 0) return [];
  const title = `Drop ${pluralize(repeats.length, 'repeat')} from ${oversized.file}`;
  const detail = 'Each has an exact copy further up, under the same heading or under another date. That copy stays.';
  return [{ kind: 'drop-repeats', title, detail, change: { drafts: { [path]: withoutParts(text, repeats) } } }];
}

const suggestPointers = ({ forecast }: FitTrial): FitIdea[] =>
  Object.entries(forecast.block?.inclusion ?? {})
    .filter(([, inclusion]) => inclusion === 'full')
    .map(([path]) => ({
      kind: 'pointer',
      title: `Include ${path} as a pointer`,
      detail: `The boot block then names the file in one line, instead of including its text. This applies to every agent.`,
      change: { blockModes: { [path]: 'pointer' } },
    }));

function suggestRaisedLimits(oversized: OversizedFile, current: FitTrial): FitIdea[] {
  const { profile, source } = current.forecast;
  const roundUp = (size: number): number => Math.ceil(size / 1_000) * 1_000;
  const kinds = LIMIT_KINDS.filter((kind) => profile.limits[kind]);
  const getLimit = (kind: LimitKind): number => profile.limits[kind]?.getValue(source.settings) ?? Infinity;
  const fileLimit = Math.max(getLimit('fileLimit'), roundUp(current.file?.sourceSize ?? 0));
  const needed = { fileLimit, totalLimit: Infinity };
  const unbounded = runFitTrial(oversized, {
    limits: Object.fromEntries(kinds.map((kind) => [kind, Math.min(needed[kind], Number.MAX_SAFE_INTEGER)])),
  });
  needed.totalLimit = roundUp(unbounded.boot.budget.spent);
  const raised = kinds.filter((kind) => needed[kind] > getLimit(kind));
  if (raised.length === 0 || !unbounded.fits) return [];
  const title = `Raise ${formatList(raised.map((kind) => `${LIMIT_LABELS[kind]} to ${formatNumber(needed[kind])}`))}`;
  const detail = `No file changes, but every start costs more. Set it yourself in ${profile.configName}: Steward does not edit limits.`;
  const limits = Object.fromEntries(raised.map((kind) => [kind, needed[kind]]));
  return [{ kind: 'raise', title, detail, change: { limits } }];
}

export function listFitIdeas(oversized: OversizedFile, current: FitTrial): FitIdea[] {
  const cutPins = listCutPins(oversized, current).map((state) => current.pins.indexOf(state));
  const isSafe: Goal = (trial) => listNewlyBrokenPins(current.pins, trial.pins).length === 0;
  const fits: Goal = (trial) => trial.fits && isSafe(trial);
  const pinsLoad: Goal = (trial) =>
    isSafe(trial) && cutPins.every((index) => !isPinBroken(assertDefined(trial.pins[index])));
  const { blockFile } = current.forecast.profile;

  const movesUp = cutPins.length === 0 ? [] : suggestMoveUp(oversized, current, oversized.file, pinsLoad);
  const movesIn =
    cutPins.length === 0 || movesUp.length > 0 ? [] : suggestMoveUp(oversized, current, blockFile, pinsLoad);
  if (current.fits) return [...movesUp, ...movesIn];

  const movesOut = suggestMoveOut(oversized, current, oversized.file, fits);
  const earlier = current.boot.files
    .filter((file) => isAttempted(file) && file.spentBefore < (current.file?.spentBefore ?? 0))
    .toSorted((a, b) => b.budgetUsed - a.budgetUsed)
    .slice(0, current.boot.budget.total === null ? 0 : MAX_EARLIER_FILES);
  const earlierMovesOut = earlier.flatMap(({ name }) => suggestMoveOut(oversized, current, name, fits));
  const moves = [...movesOut, ...movesUp, ...movesIn, ...earlierMovesOut];
  return [
    ...suggestDropRepeats(oversized, current),
    ...moves,
    ...suggestPointers(current),
    ...suggestRaisedLimits(oversized, current),
  ];
}
