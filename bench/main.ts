// `npm run bench`, or `npm run bench -- NAME...` for some of its tables.
import { table } from '../cli/output.ts';
import { fleetRows, growthRows } from './fleet.ts';
import { historyRows } from './history.ts';
import { hookRows } from './hook.ts';
import { keystrokeRows } from './keystroke.ts';
import { ledgerRows } from './ledger.ts';
import type { Row } from './measure.ts';
import { bootRows, previewRows } from './preview.ts';
import { searchRows } from './search.ts';
import { syncRows, yearRows } from './sync.ts';

interface Aim {
  readonly words: string;
  holds(row: Row): boolean;
}

const times = (most: number, mostMegabytes?: number): Aim => ({
  words: `At most ${most}×${mostMegabytes ? `, under ${mostMegabytes} MB` : ''}`,
  holds: ({ milliseconds, baseline, megabytes = 0 }) =>
    milliseconds <= most * baseline && megabytes < (mostMegabytes ?? Infinity),
});

const under = (most: number, mostMegabytes?: number): Aim => ({
  words: `Under ${most} ms${mostMegabytes ? ` and ${mostMegabytes} MB` : ''}`,
  holds: ({ milliseconds, megabytes = 0 }) => milliseconds < most && megabytes < (mostMegabytes ?? Infinity),
});

const TABLES: Readonly<Record<string, readonly [work: string, baseline: string, Aim, () => Promise<Row[]>]>> = {
  keystroke: ['A keystroke', 'Bare Tiptap', times(1.5), keystrokeRows],
  boot: ['A boot of 200 KB', 'Splitting into lines', under(5), bootRows],
  preview: ['A preview', 'node -e 0', times(4), previewRows],
  hook: ['The hook, with 100 constraints', 'node -e 0', times(2), hookRows],
  sync: ['`agent sync`', 'git add, commit, pull, push', times(5), syncRows],
  year: ['`agent sync`', 'The first', times(2), yearRows],
  history: ['One file’s history', 'git log', times(2), historyRows],
  fleet: ['Pull, inbox and deploy', 'For 5', times(12, 1_024), fleetRows],
  growth: ['Ten times the usual', 'The usual', times(10), growthRows],
  search: ['A search of 100,000 entries', 'A scan', under(100, 300), searchRows],
  ledger: ['With a ledger of 100,000 entries', 'With a new one', times(1.2), ledgerRows],
};

const wanted = process.argv.slice(3);
for (const [name, [work, baseline, aim, rowsOf]] of Object.entries(TABLES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const cells = (await rowsOf()).map((row) => [
    row.work,
    `${row.milliseconds.toFixed(2)} ms${row.megabytes ? `, ${row.megabytes.toFixed(0)} MB` : ''}`,
    `${row.baseline.toFixed(2)} ms`,
    `${(row.milliseconds / row.baseline).toFixed(2)}×`,
    aim.holds(row) ? 'yes' : 'NO',
  ]);
  console.log(`${table([[work, 'Median', baseline, 'Ratio', aim.words], ...cells]).join('\n')}\n`);
}
