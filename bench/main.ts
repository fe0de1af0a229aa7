// `npm run bench`, or `npm run bench -- NAME...` for some of its tables.
import { table } from '../cli/output.ts';
import { hookRows } from './hook.ts';
import { ledgerRows } from './ledger.ts';
import type { Row } from './measure.ts';
import { previewRows } from './preview.ts';
import { searchRows } from './search.ts';

interface Aim {
  readonly words: string;
  holds(row: Row): boolean;
}

const times = (most: number): Aim => ({
  words: `At most ${most}×`,
  holds: ({ milliseconds, baseline }) => milliseconds <= most * baseline,
});

const under = (most: number, mostMegabytes?: number): Aim => ({
  words: `Under ${most} ms${mostMegabytes ? ` and ${mostMegabytes} MB` : ''}`,
  holds: ({ milliseconds, megabytes = 0 }) => milliseconds < most && megabytes < (mostMegabytes ?? Infinity),
});

const TABLES: Readonly<Record<string, readonly [work: string, baseline: string, Aim, () => Promise<Row[]>]>> = {
  preview: ['A preview of 200 KB', 'Splitting into lines', under(5), previewRows],
  hook: ['The hook, with 100 constraints', 'node -e 0', times(2), hookRows],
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
