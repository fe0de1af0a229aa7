// A standing rule is a decision that the steward has made once for all similar changes of one section.
import { z } from 'zod';
import { collapseSpaces } from '../../base/text/format.ts';
import { getHeadingTitle } from '../../base/text/markdown.ts';
import { CLOCK_TIME, FULL_DATE } from '../../base/text/numbers.ts';

export const standingRuleSchema = z.strictObject({
  kind: z.enum(['number-updates']),
  /** The path in the agent's workspace. */
  file: z.string().min(1),
  heading: z.string().refine((text) => text.trim() !== '', 'a rule’s heading cannot be blank.'),
});
export type StandingRule = z.infer<typeof standingRuleSchema>;

/** The lists of rules in an agent's settings. */
export const RULE_LISTS = ['standingRules', 'declinedRules'] as const;
export type RuleList = (typeof RULE_LISTS)[number];

const ANY_DATE = 'DATE';
const DATE_IN_HEADING = new RegExp(String.raw`(?<!\d)${FULL_DATE}(?!\d)(?:[ T]${CLOCK_TIME}Z?)?`, 'g');

/**
 * A heading as a rule stores it. Agents keep today's date in headings such as "Focus (2026-04-25)", so a date becomes
 * DATE. Other numbers stay, because "Client 1" and "Client 2" are different sections.
 */
export const toRuleHeading = (heading: string): string =>
  collapseSpaces(getHeadingTitle(heading)).replace(/ #+$/, '').replace(DATE_IN_HEADING, ANY_DATE);

/** Headings with the same key are one section to a rule. */
export const getHeadingKey = (heading: string): string =>
  toRuleHeading(heading)
    .split(ANY_DATE)
    .map((part) => part.toLowerCase())
    .join(ANY_DATE);

export const getRuleKey = ({ kind, file, heading }: StandingRule): string =>
  [kind, file, getHeadingKey(heading)].join('\n');

/** For use after "under". */
export const describeHeading = (heading: string): string =>
  heading === ANY_DATE ? 'headings that are dates' : `“${heading}”`;

export const describeRule = ({ file, heading }: StandingRule): string =>
  `number and date updates under ${describeHeading(heading)} in ${file}`;
