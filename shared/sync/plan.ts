// What a deployment would do to one agent, for the steward to look at before sending it.
import { structuredPatch } from 'diff';
import { isLosing, survivalOf, type Boot, type BootStatus } from '../boot/boot.ts';
import { sectionsLostIn } from '../boot/coverage.ts';
import { profileFor } from '../boot/runtimes.ts';
import { sourceOf } from '../boot/subject.ts';
import { editsBetween, type Files } from '../files/paths.ts';
import type { ContextLine } from '../review/change.ts';
import { percent } from '../text/wording.ts';
import { markWords } from '../text/words.ts';
import { owedNote } from './delivery.ts';
import { advance, planFor, withBootBlock } from './machine.ts';
import type { Snapshot } from './snapshot.ts';
import type { Unsent } from './steward.ts';

export interface FileDifference {
  readonly path: string;
  readonly kind: 'create' | 'edit' | 'delete';
  readonly added: number;
  readonly removed: number;
  /** The edit is handed to the agent, not written. */
  readonly waits: boolean;
  readonly lines: readonly ContextLine[];
}

export interface BootShift {
  readonly name: string;
  readonly before: { readonly status: BootStatus; readonly survival: number };
  readonly after: BootShift['before'];
  /** The titles of the sections that start, and that stop, losing text. */
  readonly lost: readonly string[];
  readonly regained: readonly string[];
}

export interface Plan {
  readonly files: readonly FileDifference[];
  readonly before: { readonly survival: number; readonly spent: number; readonly total: number | null };
  readonly after: Plan['before'];
  /** The files whose fate in the main session changes. */
  readonly shifts: readonly BootShift[];
  readonly notes: readonly string[];
}

const MOST_LINES = 400;

/** Pairs each run of removed lines with as long a run of added ones, and marks the words that differ. */
function withWordMarks(lines: readonly ContextLine[]): ContextLine[] {
  const marked = [...lines];
  const runFrom = (at: number, mark: ContextLine['mark']): number =>
    lines[at]?.mark === mark ? 1 + runFrom(at + 1, mark) : 0;
  for (let at = 0; at < lines.length;) {
    const run = runFrom(at, 'removed');
    for (let step = 0; run === runFrom(at + run, 'added') && step < run; step++) {
      const [old, next] = [lines[at + step], lines[at + run + step]];
      if (!old || !next) break;
      const [before, after] = markWords(old.spans[0]?.text ?? '', next.spans[0]?.text ?? '');
      marked[at + step] = { ...old, spans: before };
      marked[at + run + step] = { ...next, spans: after };
    }
    at += run + 1;
  }
  return marked;
}

function differenceOf(
  path: string,
  before: string | undefined,
  after: string | undefined,
  waits: boolean,
): FileDifference {
  const patch = structuredPatch(path, path, before ?? '', after ?? '', '', '', {
    context: 2,
    stripTrailingCr: true,
    maxEditLength: 5_000,
  });
  const signed = (sign: string, text = ''): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  const hunks = patch?.hunks ?? [{ newStart: 1, lines: [...signed('-', before), ...signed('+', after)] }];
  const lines = hunks.flatMap((hunk, index): ContextLine[] => {
    let line = hunk.newStart;
    const own = hunk.lines.flatMap((text): ContextLine[] => {
      const mark = text[0] === '+' ? 'added' : text[0] === '-' ? 'removed' : 'same';
      return text[0] === '\\'
        ? []
        : [{ mark, spans: [{ text: text.slice(1), marked: false }], line: mark === 'removed' ? undefined : line++ }];
    });
    return index > 0 ? [{ mark: 'gap', spans: [] }, ...own] : own;
  });
  const counted = (mark: ContextLine['mark']): number => lines.filter((each) => each.mark === mark).length;
  return {
    path,
    kind: before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
    added: counted('added'),
    removed: counted('removed'),
    waits,
    lines: [
      ...withWordMarks(lines.slice(0, MOST_LINES)),
      ...(lines.length > MOST_LINES ? [{ mark: 'gap' as const, spans: [] }] : []),
    ],
  };
}

interface Booted {
  readonly boot: Boot;
  readonly files: Readonly<Record<string, string | null>>;
}

function shiftsBetween(before: Booted, after: Booted): BootShift[] {
  const names = new Set(
    [...after.boot.files, ...before.boot.files]
      .filter((file) => file.status === 'whole' || isLosing(file))
      .map((file) => file.name),
  );
  return [...names].flatMap((name) => {
    const [old, next] = [before, after].map(({ boot, files }) => {
      const file = boot.files.find((each) => each.name === name);
      const titles = file ? sectionsLostIn(file, files[name]).map((section) => section.title) : [];
      return { status: file?.status ?? 'missing', survival: file?.survival ?? 0, titles };
    });
    if (
      !old ||
      !next ||
      (old.status === next.status &&
        percent(old.survival) === percent(next.survival) &&
        String(old.titles) === String(next.titles))
    )
      return [];
    const lost = next.titles.filter((title) => !old.titles.includes(title));
    return [
      { name, before: old, after: next, lost, regained: old.titles.filter((title) => !next.titles.includes(title)) },
    ];
  });
}

export function planOf(expected: Snapshot, { deployment, rendering }: Unsent, today: string): Plan {
  const profile = profileFor(deployment.runtime);
  const next = advance(expected, [deployment]);
  const wanted = (snapshot: Snapshot): Files =>
    withBootBlock({ files: snapshot.files, block: planFor(snapshot).block }, profile.blockFile);
  const booted = (snapshot: Snapshot): Booted => {
    const source = sourceOf(snapshot, planFor(snapshot), profile, today);
    return { boot: profile.boot(source, 'main'), files: source.files };
  };
  const figures = ({ boot }: Booted): Plan['before'] => ({ survival: survivalOf(boot), ...boot.budget });

  const [old, before, after] = [wanted(expected), booted(expected), booted(next)];
  return {
    files: Object.entries(editsBetween(old, wanted(next))).map(([path, text]) =>
      differenceOf(path, old[path], text ?? undefined, next.owed.includes(path)),
    ),
    before: figures(before),
    after: figures(after),
    shifts: shiftsBetween(before, after),
    notes: [...(next.owed.length > 0 ? [owedNote(next.owed)] : []), ...rendering.block.notes.map((note) => `${note}.`)],
  };
}
