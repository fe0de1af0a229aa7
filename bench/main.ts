// `npm run bench`, or `npm run bench -- NAME...` for some of its tables.
import { formatTable } from '../cli/common/output.ts';
import { benchFleet, benchGrowth } from './fleet.ts';
import { benchHistory } from './history.ts';
import { benchHook } from './hook.ts';
import { benchKeystroke } from './keystroke.ts';
import { benchLedger } from './ledger.ts';
import type { BenchResult } from './measure.ts';
import { benchBoot, benchPreview } from './preview.ts';
import { benchReview } from './review.ts';
import { benchSearch } from './search.ts';
import { benchSync, benchYearOfSyncs } from './sync.ts';

interface BenchTarget {
  readonly label: string;
  isMet(row: BenchResult): boolean;
}

const maxRatio = (max: number, maxMegabytes?: number): BenchTarget => ({
  label: `At most ${max}×${maxMegabytes ? `, under ${maxMegabytes} MB` : ''}`,
  isMet: ({ milliseconds, baseline, megabytes = 0 }) =>
    milliseconds <= max * baseline && megabytes < (maxMegabytes ?? Infinity),
});

const maxTime = (max: number, maxMegabytes?: number): BenchTarget => ({
  label: `Under ${max} ms${maxMegabytes ? ` and ${maxMegabytes} MB` : ''}`,
  isMet: ({ milliseconds, megabytes = 0 }) => milliseconds < max && megabytes < (maxMegabytes ?? Infinity),
});

const TABLES: Readonly<
  Record<string, readonly [work: string, baseline: string, BenchTarget, () => Promise<BenchResult[]>]>
> = {
  keystroke: ['A keystroke', 'Bare Tiptap', maxRatio(1.5), benchKeystroke],
  boot: ['A boot of 200 KB', 'Splitting into lines', maxTime(5), benchBoot],
  preview: ['A preview', 'node -e 0', maxRatio(4), benchPreview],
  hook: ['The hook, with 100 constraints', 'node -e 0', maxRatio(2), benchHook],
  sync: ['`agent sync`', 'git add, commit, pull, push', maxRatio(5), benchSync],
  year: ['`agent sync`', 'The first', maxRatio(2), benchYearOfSyncs],
  history: ['One file’s history', 'git log', maxRatio(2), benchHistory],
  fleet: ['Pull, inbox and deploy', 'For 5', maxRatio(12, 1_024), benchFleet],
  review: ['A day’s review, with 1,000 notes', 'node -e 0', maxRatio(10), benchReview],
  growth: ['Ten times the usual', 'The usual', maxRatio(10), benchGrowth],
  search: ['A search of 100,000 entries', 'A scan', maxTime(100, 300), benchSearch],
  ledger: ['With a ledger of 100,000 entries', 'With a new one', maxRatio(1.2), benchLedger],
};

const selectedTables = process.argv.slice(3);
for (const [name, [work, baseline, target, measure]] of Object.entries(TABLES)) {
  if (selectedTables.length > 0 && !selectedTables.includes(name)) continue;
  const cells = (await measure()).map((row) => [
    row.work,
    `${row.milliseconds.toFixed(2)} ms${row.megabytes ? `, ${row.megabytes.toFixed(0)} MB` : ''}`,
    `${row.baseline.toFixed(2)} ms`,
    `${(row.milliseconds / row.baseline).toFixed(2)}×`,
    target.isMet(row) ? 'yes' : 'NO',
  ]);
  console.log(`${formatTable([[work, 'Median', baseline, 'Ratio', target.label], ...cells]).join('\n')}\n`);
}
