// The smallest changes that could make a file or its pins fit.
import { sure } from '../../base/errors.ts';
import { baseName } from '../../base/paths/paths.ts';
import { lineAt } from '../../base/text/lines.ts';
import { parseDoc, unitTexts } from '../../base/text/units.ts';
import { count, listed, named, number } from '../../base/text/wording.ts';
import { fileIn, isTried, LIMIT_KINDS, LIMIT_NAMES, type LimitKind } from '../../runtimes/common/boot/boot.ts';
import { lineFates } from '../../runtimes/common/boot/coverage.ts';
import { plainName, rootOf } from '../../runtimes/common/boot/host.ts';
import { policyFor } from '../../sync/fleet/policies.ts';
import { spokenPath } from '../../sync/fleet/render.ts';
import { isBroken } from '../pins/check.ts';
import { passagesOf } from '../pins/locate.ts';
import { movedOut, repeatsIn, withOnTop, without } from './moves.ts';
import { entryPartsOf, overlapping, sectionsAround, sectionsOf, sizeOf, type Part } from './parts.ts';
import { cutPinsOf, leastPassing, newlyBroken, tryOut, type Alteration, type Misfit, type Trial } from './trial.ts';

export interface Idea {
  readonly kind: 'move-out' | 'move-up' | 'move-in' | 'drop-repeats' | 'pointer' | 'raise';
  readonly title: string;
  readonly detail: string;
  readonly change: Alteration;
}

type Goal = (trial: Trial) => boolean;

/** Files that load earlier use up the total budget. This many of them are also tried for shortening. */
const MOST_DONORS = 2;

const describe = (parts: readonly Part[]): string =>
  parts[0]?.level ? count(parts.length, 'section') : count(parts.length, 'entry', 'entries');

const titlesOf = (parts: readonly Part[]): string =>
  named(parts.toSorted((a, b) => a.from - b.from).flatMap(({ title }) => (title ? [title] : [])));

/** Takes as few of the ranked parts as possible. Then replaces the last with the smallest section of the same rank that also works. */
function fewest(
  ranked: readonly Part[],
  rank: (part: Part) => number,
  passes: (parts: readonly Part[]) => boolean,
): Part[] | undefined {
  const needed = leastPassing(ranked.length, (some) => passes(ranked.slice(0, some)));
  if (needed === undefined) return undefined;
  const [first, last] = [ranked.slice(0, needed - 1), sure(ranked[needed - 1])];
  const smaller = ranked
    .slice(needed)
    .filter((part) => part.level > 0 && rank(part) === rank(last) && sizeOf(part) < sizeOf(last));
  const choices = [...smaller.toSorted((a, b) => sizeOf(a) - sizeOf(b)), last];
  const chosen =
    leastPassing(choices.length, (place) => passes([...first, sure(choices[place - 1])])) ?? choices.length;
  return [...first, sure(choices[chosen - 1])];
}

/** The memory file that receives text moved out of `name`. Returns its name in the workspace and its path in the project. */
function notesFor(name: string, path: string): [name: string, path: string] {
  const base = `${baseName(name).replace(/\.md$/i, '').toLowerCase()}-details.md`;
  const own = rootOf(name) === '@memory' ? name : plainName(name);
  const notes = rootOf(name) === '@memory' ? `@memory/${base}` : `memory/${base}`;
  return [rootOf(name) === '@home' ? `@home/${notes}` : notes, path.slice(0, -own.length) + notes];
}

function moveOut(misfit: Misfit, now: Trial, donor: string, goal: Goal): Idea[] {
  const { forecast, boot } = now;
  const path = forecast.sources[donor];
  const text = path && misfit.texts[path];
  const file = fileIn(boot, donor);
  if (!path || !text || !file) return [];
  const [notesName, notesPath] = notesFor(donor, path);
  // The memory folder's path differs between machines, and the agent knows it already.
  const spoken =
    rootOf(donor) === '@memory' ? baseName(notesName) : spokenPath(notesName, forecast.profile, forecast.source.layout);
  // Lock the new file too. Otherwise the agent could add to text that was locked, without review.
  const { subject } = misfit;
  const locks =
    subject.kind === 'agent' && policyFor(donor, subject.standing.config.policies) === 'locked' ? notesName : undefined;
  const changeFor = (parts: readonly Part[]): Alteration => {
    const [left, notes] = movedOut(text, parts, misfit.texts[notesPath] ?? '', spoken);
    return { drafts: { [path]: left, [notesPath]: notes }, locks };
  };

  const isPinned = overlapping(now.pins.flatMap(({ pin }) => passagesOf(pin, text).flat()));
  const fates = lineFates(text, forecast.source.files[donor] ?? '', file);
  const lostShare = (part: Part): number => {
    const lines = fates.slice(
      part.line - 1,
      part.line - 1 + lineAt(text.slice(part.from, part.to).trimEnd(), Infinity),
    );
    return lines.filter(({ fate }) => fate !== 'kept').length / Math.max(1, lines.length);
  };
  const onDisk = new Set(unitTexts(forecast.source.files[donor] ?? ''));
  const isUndecided = overlapping(
    parseDoc(text).units.flatMap((unit) =>
      onDisk.has(unit.text) ? [] : { from: unit.offset, to: unit.offset + unit.raw.length },
    ),
  );
  const isHuge = (part: Part): boolean => sizeOf(part) > text.length / 2;
  const attempts = [
    () => sectionsOf(text, (part) => isPinned(part) || isHuge(part)),
    () => entryPartsOf(text).filter((part) => !isPinned(part)),
  ];
  for (const partsOf of attempts) {
    // Move first what is already cut, so that the agent loses as little as possible of what it reads today.
    // Move last what has undecided changes, because the agent is working with that text.
    const shares = new Map(partsOf().map((part) => [part, isUndecided(part) ? -1 : lostShare(part)]));
    const rank = (part: Part): number => Math.ceil((shares.get(part) ?? 0) * 2);
    const ranked = [...shares.keys()].toSorted(
      (a, b) => rank(b) - rank(a) || (a.level ? sizeOf(b) - sizeOf(a) : b.from - a.from),
    );
    const parts = fewest(ranked, rank, (some) => goal(tryOut(misfit, changeFor(some))));
    if (!parts) continue;
    const title = `Move ${describe(parts)} from ${donor} to ${notesName}`;
    const detail = `${titlesOf(parts) ? `${titlesOf(parts)}. ` : ''}A pointer stays, and the agent reads the rest when it needs to.${locks ? ` The new file is locked, as ${donor} is.` : ''}`;
    return [{ kind: 'move-out', title, detail, change: changeFor(parts) }];
  }
  return [];
}

/** Moves the sections with cut pins to the top of `target`. If that does not work, moves only their entries. */
function moveUp(misfit: Misfit, now: Trial, target: string, goal: Goal): Idea[] {
  const { sources } = now.forecast;
  const [from, to] = [sources[misfit.file], sources[target]];
  const text = from && misfit.texts[from];
  if (!from || !to || !text) return [];
  const pins = cutPinsOf(misfit, now).map(({ pin }) => pin);
  const passages = pins.flatMap((pin) => passagesOf(pin, text));
  const outermost = sectionsAround(
    text,
    passages.flatMap(([first]) => first ?? []),
  );
  const entries = pins.every((pin) => pin.text) ? entryPartsOf(text).filter(overlapping(passages.flat())) : [];

  for (const parts of [outermost, entries].filter((some) => some.length > 0)) {
    const left = without(text, parts);
    const drafts = { [from]: left, [to]: withOnTop(from === to ? left : (misfit.texts[to] ?? ''), text, parts) };
    if (!goal(tryOut(misfit, { drafts }))) continue;
    const what = titlesOf(parts) ? `“${titlesOf(parts)}”` : `the pinned ${parts.length > 1 ? 'lines' : 'line'}`;
    const detail =
      from === to
        ? 'The top of the file arrives.'
        : `Every kind of session loads ${target}, so every one will read this, whoever it talks to.`;
    return [
      {
        kind: from === to ? 'move-up' : 'move-in',
        title: `Move ${what} to the top of ${target}`,
        detail,
        change: { drafts },
      },
    ];
  }
  return [];
}

function dropRepeats(misfit: Misfit, now: Trial): Idea[] {
  const path = now.forecast.sources[misfit.file];
  const text = path && misfit.texts[path];
  const repeats = text ? repeatsIn(text) : [];
  if (!path || !text || repeats.length === 0) return [];
  const title = `Drop ${count(repeats.length, 'repeat')} from ${misfit.file}`;
  const detail = 'Each stands word for word further up, under the same heading or another day’s, and that copy stays.';
  return [{ kind: 'drop-repeats', title, detail, change: { drafts: { [path]: without(text, repeats) } } }];
}

const pointers = ({ forecast }: Trial): Idea[] =>
  Object.entries(forecast.block?.carried ?? {})
    .filter(([, carried]) => carried === 'full')
    .map(([path]) => ({
      kind: 'pointer',
      title: `Carry ${path} as a pointer`,
      detail: `The boot block then names the file in one line, and no longer holds its text. That goes for every agent.`,
      change: { blockModes: { [path]: 'pointer' } },
    }));

function raise(misfit: Misfit, now: Trial): Idea[] {
  const { profile, source } = now.forecast;
  const roundUp = (size: number): number => Math.ceil(size / 1_000) * 1_000;
  const kinds = LIMIT_KINDS.filter((kind) => profile.limits[kind]);
  const current = (kind: LimitKind): number => profile.limits[kind]?.valueIn(source.settings) ?? Infinity;
  const fileLimit = Math.max(current('fileLimit'), roundUp(now.file?.written ?? 0));
  const needed = { fileLimit, totalLimit: Infinity };
  const unbounded = tryOut(misfit, {
    limits: Object.fromEntries(kinds.map((kind) => [kind, Math.min(needed[kind], Number.MAX_SAFE_INTEGER)])),
  });
  needed.totalLimit = roundUp(unbounded.boot.budget.spent);
  const raised = kinds.filter((kind) => needed[kind] > current(kind));
  if (raised.length === 0 || !unbounded.fits) return [];
  return [
    {
      kind: 'raise',
      title: `Raise ${listed(raised.map((kind) => `${LIMIT_NAMES[kind]} to ${number(needed[kind])}`))}`,
      detail: `No file changes, and every start costs more. Set it in ${profile.configName}; Steward does not edit that for you.`,
      change: { limits: Object.fromEntries(raised.map((kind) => [kind, needed[kind]])) },
    },
  ];
}

export function ideasFor(misfit: Misfit, now: Trial): Idea[] {
  const cutPins = cutPinsOf(misfit, now).map((state) => now.pins.indexOf(state));
  const isSafe: Goal = (trial) => newlyBroken(now.pins, trial.pins).length === 0;
  const fits: Goal = (trial) => trial.fits && isSafe(trial);
  const pinsArrive: Goal = (trial) => isSafe(trial) && cutPins.every((index) => !isBroken(sure(trial.pins[index])));
  const { blockFile } = now.forecast.profile;

  const forPins = cutPins.length === 0 ? [] : moveUp(misfit, now, misfit.file, pinsArrive);
  const movedIn = cutPins.length === 0 || forPins.length > 0 ? [] : moveUp(misfit, now, blockFile, pinsArrive);
  if (now.fits) return [...forPins, ...movedIn];

  const own = moveOut(misfit, now, misfit.file, fits);
  const earlier = now.boot.files
    .filter((file) => isTried(file) && file.spentBefore < (now.file?.spentBefore ?? 0))
    .toSorted((a, b) => b.charged - a.charged)
    .slice(0, now.boot.budget.total === null ? 0 : MOST_DONORS);
  const others = earlier.flatMap(({ name }) => moveOut(misfit, now, name, fits));
  return [
    ...dropRepeats(misfit, now),
    ...own,
    ...forPins,
    ...movedIn,
    ...others,
    ...pointers(now),
    ...raise(misfit, now),
  ];
}
