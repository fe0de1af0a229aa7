// Prints standing rules, their offers, and what they accepted. Suggested commands hold only ids, never an agent's text.
import type { CommandResult } from '../../../core/api/commands/table.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { revealHiddenText } from '../../../shared/review/inbox/reveal-hidden.ts';
import { describeOffer, formatUpdate } from '../../../shared/review/rules/labels.ts';
import { describeHeading, describeRule } from '../../../shared/sync/fleet/standing-rule.ts';
import { formatLocalTime, indent, type Lines } from '../../common/output.ts';

type RuleList = CommandResult<'rules.list'>;

const MAX_OFFERS_IN_REVIEW = 2;
const MAX_DECISIONS_PER_RULE = 3;
const ACTION_ID_LENGTH = 10;

export const formatRule = (rule: RuleList['declined'][number]): string =>
  revealHiddenText(`${rule.agent}: ${describeRule(rule)}`);

const formatOffer = (offer: RuleList['offers'][number]): Lines => [
  revealHiddenText(describeOffer(offer)),
  indent([
    revealHiddenText(`The last: ${formatUpdate(offer.example)}`),
    `Accept them from now on with \`steward rule add ${offer.id}\`, or decline with \`steward rule decline ${offer.id}\`.`,
  ]),
];

/** For the end of `steward review`. */
export const formatOffers = (offers: RuleList['offers']): Lines => [
  offers.slice(0, MAX_OFFERS_IN_REVIEW).map((offer) => ['', formatOffer(offer)]),
  offers.length > MAX_OFFERS_IN_REVIEW &&
    `\`steward rule list\` has ${pluralize(offers.length - MAX_OFFERS_IN_REVIEW, 'more offer')}.`,
];

/** For `steward pull`. */
export const formatRuleResults = (results: CommandResult<'sync.pull'>['taken']): Lines =>
  results.map(({ agent, file, heading, action, updates }) => [
    revealHiddenText(
      `A standing rule accepted ${pluralize(updates.length, 'update')} under ${describeHeading(heading)} in ${agent}’s ${file}. To undo: \`steward undo ${action.slice(0, ACTION_ID_LENGTH)}\``,
    ),
    indent(updates.map(formatUpdate).map(revealHiddenText)),
  ]);

const formatListedRule = ({ problem, taken, recent, ...rule }: RuleList['rules'][number]): Lines => [
  `${rule.id}  ${formatRule(rule)}`,
  indent([
    problem && revealHiddenText(`It accepts nothing now. ${problem}`),
    taken > 0
      ? `It has accepted ${pluralize(taken, 'update')}.`
      : recent.length === 0 && !problem && 'It has accepted nothing yet.',
    recent
      .slice(0, MAX_DECISIONS_PER_RULE)
      .map(({ action, time, updates, undone }) => [
        `${action.slice(0, ACTION_ID_LENGTH)}  ${formatLocalTime(time)}${undone ? '  (undone)' : ''}`,
        indent(updates.map(formatUpdate).map(revealHiddenText)),
      ]),
  ]),
];

export function formatRuleList({ rules, offers, declined }: RuleList): Lines {
  const parts: Lines[] = [
    rules.length > 0 && [
      rules.map(formatListedRule),
      'Revoke a rule with `steward rule revoke ID`. Undo one of its decisions with `steward undo ID`.',
    ],
    ...offers.map(formatOffer),
    declined.length > 0 && [
      'Declined or revoked, and not offered again:',
      declined.map((rule) => `${rule.id}  ${formatRule(rule)}`),
    ],
  ];
  return parts.filter(Boolean).map((part, at) => [at > 0 && '', part]);
}
