import type { ResultOf } from '../core/api/commands/table.ts';
import { count, listed, number, percent } from '../shared/base/text/wording.ts';
import type { FileDifference } from '../shared/sync/steward/difference.ts';

const SIGNS = { added: '+', removed: '-', same: ' ', pending: ' ', gap: '…' };

export const differenceLines = (file: FileDifference): string[] => [
  `${file.path} (${file.kind})`,
  ...file.lines.map(({ mark, spans }) => `  ${SIGNS[mark]} ${spans.map((span) => span.text).join('')}`),
];

/** What a deployment would do to one agent, for people. */
export function describePlan({
  name,
  before,
  after,
  isUnknown,
  unit,
  shifts,
  files,
  faults,
  notes,
  decisions,
}: ResultOf<'sync.plan'>[number]): string[] {
  const share = isUnknown ? 'it is unknown how much' : `${percent(before.survival)} → ${percent(after.survival)}`;
  const boot = `${share} of the boot files arrives, ${number(before.spent)} → ${number(after.spent)} ${unit}`;
  const details = [
    ...faults.map(({ message }) => message),
    ...notes,
    ...shifts.flatMap((shift) => [
      ...(shift.lost.length > 0 ? [`Now cut from ${shift.name}: ${listed(shift.lost)}`] : []),
      ...(shift.left.length > 0 ? [`Leaving the boot from ${shift.name}: ${listed(shift.left)}`] : []),
      ...(shift.regained.length > 0 ? [`No longer cut from ${shift.name}: ${listed(shift.regained)}`] : []),
    ]),
    ...files.flatMap(differenceLines),
  ];
  return [
    `${name}: ${count(files.length, 'file')}, ${count(decisions, 'decision')}. ${boot}.`,
    ...details.map((line) => `  ${line}`),
    '',
  ];
}
