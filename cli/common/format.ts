// Text that commands in several groups print.
import type { VersionChange } from '../../core/fleet/preview/check.ts';
import { named } from '../../shared/base/text/wording.ts';
import { alertLine, type Alert } from '../../shared/monitoring/alerts/alert.ts';
import type { FileDifference } from '../../shared/sync/steward/difference.ts';

export const alertText = (alert: Alert): string => `${alert.agent ?? 'fleet'}: ${alertLine(alert)}`;

const SIGNS = { added: '+', removed: '-', same: ' ', pending: ' ', gap: '…' };

export const differenceLines = (file: FileDifference): string[] => [
  `${file.path} (${file.kind})`,
  ...file.lines.map(({ mark, spans }) => `  ${SIGNS[mark]} ${spans.map((span) => span.text).join('')}`),
];

export const versionChangeLines = (changes: readonly VersionChange[]): string[] =>
  changes.flatMap(({ agent, from, to, lost, faults }) => [
    '',
    `${agent} now runs ${to}, and steward.yaml says ${from}.`,
    lost.length > 0 ? `These stop arriving: ${named(lost.map(({ title }) => title))}.` : 'No section stops arriving.',
    ...faults,
    `\`steward compare ${agent}\` has the details. Set its runtime in steward.yaml to end this notice.`,
  ]);
