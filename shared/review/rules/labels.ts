// The sentences about standing rules that the app and the command line share.
import { formatNumber } from '../../base/text/format.ts';
import { describeHeading, type StandingRule } from '../../sync/fleet/standing-rule.ts';
import type { NumberUpdate } from './section-events.ts';

export const RULE_LIMITS =
  'Steward still asks about new words, flagged or pinned text, code, orders, limits, addresses and accounts.';

export const formatValues = ({ values }: NumberUpdate): string =>
  values.map(({ from, to }) => `${from} → ${to}`).join(', ');

export const formatUpdate = (update: NumberUpdate): string => `${update.text}  (${formatValues(update)})`;

export function describeOffer(offer: StandingRule & { agent: string; occasions: number; sections: number }): string {
  const { agent, file, heading, occasions, sections } = offer;
  const scope = sections > 1 ? ` A rule would cover all ${formatNumber(sections)} such sections.` : '';
  return `You have accepted number and date updates under ${describeHeading(heading)} in ${agent}’s ${file} on ${formatNumber(occasions)} occasions.${scope}`;
}
