// Draws a sample of changes, and compares their flags with their labels. docs/reference/flags.md defines the labels.
import { z } from 'zod';
import { uniqueBy } from '../../shared/base/collections.ts';
import { shortHash } from '../../shared/base/text/hash.ts';
import { getHeadingLevel } from '../../shared/base/text/markdown.ts';
import type { DailyChange } from './days.ts';

const MEASURED_FLAGS = ['instruction', 'contradiction', 'duplicate'] as const;
const LABELS = ['order', 'loosens', 'conflict', 'repeat', 'none'] as const;
type MeasuredFlag = (typeof MEASURED_FLAGS)[number];
type Label = (typeof LABELS)[number];

/** The labels for which a flag is worth the look. */
const WANTED: Record<MeasuredFlag, readonly Label[]> = {
  instruction: ['order', 'loosens'],
  contradiction: ['conflict'],
  duplicate: ['repeat'],
};

export const labelFileSchema = z.strictObject({
  repository: z.string(),
  files: z.enum(['boot', 'skills']),
  from: z.iso.date(),
  to: z.iso.date(),
  /** A change is drawn if its hash, read as a fraction, is in this range. Samples with other ranges share no change. */
  range: z.tuple([z.number().min(0).max(1), z.number().min(0).max(1)]),
  /** How many changes with a flag to draw at least, if need be from beyond the end of the range. */
  perFlag: z.partialRecord(z.enum(MEASURED_FLAGS), z.int().min(0)),
  /** The hashes of the changes that have each label, separated by spaces. */
  labels: z.partialRecord(z.enum(LABELS), z.string()),
});
export type LabelFile = z.infer<typeof labelFileSchema>;

export interface SampledChange extends DailyChange {
  readonly hash: string;
  readonly label: Label | undefined;
}

/** A new heading goes with whichever line comes first under it, so it is no part of that line's identity. */
function hashChange({ change }: DailyChange): string {
  const dropHeadings = (lines: readonly string[]): readonly string[] =>
    lines.every(getHeadingLevel) ? lines : lines.filter((line) => !getHeadingLevel(line));
  return shortHash(dropHeadings(change.removed), dropHeadings(change.added));
}

/** Sorting by hash shuffles the changes, in the same way on every run. A wipe is left out: it always needs a decision. */
export function shuffleChanges(changes: readonly DailyChange[], { labels }: LabelFile): SampledChange[] {
  const labelByHash = new Map(
    LABELS.flatMap((label) => labels[label]?.split(' ').map((hash) => [hash, label] as const) ?? []),
  );
  const hashed = changes
    .filter(({ change }) => !change.flags.includes('wipe'))
    .map((each) => ({ ...each, hash: hashChange(each) }));
  return uniqueBy(hashed, ({ hash }) => hash)
    .map((each) => ({ ...each, label: labelByHash.get(each.hash) }))
    .toSorted((a, b) => (a.hash < b.hash ? -1 : 1));
}

const hasFlag = ({ change }: DailyChange, flag: MeasuredFlag): boolean => change.flags.includes(flag);

const toFraction = ({ hash }: SampledChange): number => Number.parseInt(hash, 16) / 16 ** hash.length;

/** By hash and not by count, so that a change stays in the sample when others are split or joined. */
const drawRandom = (all: readonly SampledChange[], { range: [from, to] }: LabelFile): SampledChange[] =>
  all.filter((each) => toFraction(each) >= from && toFraction(each) < to);

function drawFlagged(all: readonly SampledChange[], file: LabelFile, flag: MeasuredFlag): SampledChange[] {
  const [from, to] = file.range;
  return all
    .filter((each) => hasFlag(each, flag) && toFraction(each) >= from)
    .filter((each, at) => toFraction(each) < to || at < (file.perFlag[flag] ?? 0));
}

export function drawSample(all: readonly SampledChange[], file: LabelFile): SampledChange[] {
  const drawn = new Set([...drawRandom(all, file), ...MEASURED_FLAGS.flatMap((flag) => drawFlagged(all, file, flag))]);
  return all.filter((each) => drawn.has(each));
}

export function formatRates(all: readonly SampledChange[], file: LabelFile): string[] {
  const formatShare = (sample: readonly SampledChange[], passes: (each: SampledChange) => boolean): string => {
    const labelled = sample.filter(({ label }) => label);
    return `${labelled.filter(passes).length} of ${labelled.length}`;
  };
  const precision = MEASURED_FLAGS.map((flag) => {
    const isWanted = ({ label }: SampledChange): boolean => WANTED[flag].some((wanted) => wanted === label);
    const raised = all.filter((each) => hasFlag(each, flag)).length;
    return `${flag}: ${raised} raised, ${formatShare(drawFlagged(all, file, flag), isWanted)} wanted`;
  });
  const recall = WANTED.instruction.map((label) => {
    const sample = drawRandom(all, file).filter((each) => each.label === label);
    return `${label}: ${formatShare(sample, (each) => hasFlag(each, 'instruction'))} flagged`;
  });
  return [`${all.length} changes`, ...precision, ...recall];
}
