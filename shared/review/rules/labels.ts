// The sentences about standing rules that the app and the command line share.
import { formatNumber } from '../../base/text/format.ts';
import type { StandingRule } from '../../sync/fleet/standing-rule.ts';
import type { NumberUpdate } from './section-events.ts';

export const RULE_LIMITS =
  'New words, flagged, pinned and held text, code, and numbers that are addresses, accounts or limits still ask.';

export const formatValues = ({ values }: NumberUpdate): string =>
  values.map(({ from, to }) => `${from} → ${to}`).join(', ');

export const formatUpdate = (update: NumberUpdate): string => `${update.text}  (${formatValues(update)})`;

export function describeOffer(offer: StandingRule & { agent: string; occasions: number; sections: number }): string {
  const { agent, file, heading, occasions, sections } = offer;
  const scope = sections > 1 ? ` A rule would cover all ${formatNumber(sections)} sections with that heading.` : '';
  return `You have accepted number and date updates under “${heading}” in ${agent}’s ${file} on ${formatNumber(occasions)} occasions.${scope}`;
}
