import { table } from '../cli/output.ts';
import { previewRows } from './preview.ts';

const MOST_MILLISECONDS = 5;

const rows = previewRows().map(({ work, milliseconds, baseline }) => [
  work,
  `${milliseconds.toFixed(2)} ms`,
  `${baseline.toFixed(2)} ms`,
  `${(milliseconds / baseline).toFixed(1)}×`,
  milliseconds < MOST_MILLISECONDS ? 'yes' : 'NO',
]);
console.log(
  table([
    ['A preview of 200 KB', 'Median', 'Splitting into lines', 'Ratio', `Under ${MOST_MILLISECONDS} ms`],
    ...rows,
  ]).join('\n'),
);
