// Text that commands in several groups print.
import type { VersionChange } from '../../core/fleet/preview/check.ts';
import { groupBy } from '../../shared/base/collections.ts';
import { formatShortList } from '../../shared/base/text/format.ts';
import { formatAlertLine, type Alert } from '../../shared/monitoring/alerts/alert.ts';

export const formatAlertWithAgent = (alert: Alert): string => `${alert.agent ?? 'fleet'}: ${formatAlertLine(alert)}`;

export const FALSE_ALARM_HINT =
  'If it is not a secret, run `steward secrets --false-alarm ID`. `steward secrets` lists the ids.';

/**
 * Each message is a finding in one sentence, followed by advice. Findings with the same advice are listed above one copy of it.
 * `suffixes` has the end of each message's line.
 */
export function formatWithAdviceOnce(messages: readonly string[], suffixes: readonly string[] = []): string[] {
  const split = messages.map((message, at) => ({
    sentences: message.split(/(?<=\.) (?=[A-Z])/),
    suffix: suffixes[at] ?? '',
  }));
  return [...groupBy(split, ({ sentences }) => sentences.slice(1).join(' '))].flatMap(([advice, group]) =>
    group.length > 1 && advice
      ? [...group.map(({ sentences: [finding = ''], suffix }) => finding + suffix), `  For each of these: ${advice}`]
      : group.map(({ sentences, suffix }) => sentences.join(' ') + suffix),
  );
}

export const formatVersionChanges = (changes: readonly VersionChange[]): string[] =>
  changes.flatMap(({ agent, from, to, lost, faults }) => [
    '',
    `${agent} now runs ${to}, but steward.yaml says ${from}.`,
    lost.length > 0
      ? `These sections no longer reach the prompt: ${formatShortList(lost.map(({ title }) => title))}.`
      : 'No section is lost from the prompt.',
    ...faults,
    `\`steward compare ${agent}\` has the details. Update its runtime in steward.yaml to remove this notice.`,
  ]);
