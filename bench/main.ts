import { table } from '../cli/output.ts';
import { sure } from '../shared/errors.ts';
import { hookRows } from './hook.ts';
import type { Row } from './measure.ts';
import { previewRows } from './preview.ts';

const MOST_MILLISECONDS = 5;
const MOST_TIMES_NODE = 2;

function show(heads: readonly string[], rows: readonly Row[], holds: (row: Row) => boolean): void {
  const cells = rows.map((row) => [
    row.work,
    `${row.milliseconds.toFixed(2)} ms`,
    `${row.baseline.toFixed(2)} ms`,
    `${(row.milliseconds / row.baseline).toFixed(2)}×`,
    holds(row) ? 'yes' : 'NO',
  ]);
  console.log(`${table([heads, ...cells]).join('\n')}\n`);
}

show(
  ['A preview of 200 KB', 'Median', 'Splitting into lines', 'Ratio', `Under ${MOST_MILLISECONDS} ms`],
  previewRows(),
  ({ milliseconds }) => milliseconds < MOST_MILLISECONDS,
);
show(
  ['The hook, with 100 constraints', 'Median', 'node -e 0', 'Ratio', `At most ${MOST_TIMES_NODE}×`],
  hookRows(sure(process.argv[2])),
  ({ milliseconds, baseline }) => milliseconds <= MOST_TIMES_NODE * baseline,
);
