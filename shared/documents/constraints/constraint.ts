import { squeeze } from '../../base/text/wording.ts';
import type { Mistake } from '../outline.ts';

/** From the weakest to the strongest. */
export const SEVERITIES = ['warn', 'ask', 'block'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const MATCHERS = ['command', 'mentions', 'path', 'tool', 'pattern'] as const;
export type Matcher = (typeof MATCHERS)[number];

export const EXAMPLES = ['catches', 'ignores'] as const;
export type ExampleKind = (typeof EXAMPLES)[number];

/** The part of a constraint that is needed to check an action, and to explain why it was stopped. */
export interface Rule extends Readonly<Record<Matcher, readonly string[]>> {
  readonly title: string;
  readonly reason: string;
  readonly severity?: Severity | undefined;
}

/** A constraint as its author writes it. */
export interface Draft extends Rule, Readonly<Record<ExampleKind, readonly string[]>> {
  /** An empty list means all agents. */
  readonly agents: readonly string[];
}

export interface Constraint extends Draft {
  readonly line: number;
  readonly mistakes: readonly Mistake[];
}

export const BLANK: Draft = {
  title: '',
  reason: '',
  agents: [],
  command: [],
  mentions: [],
  path: [],
  tool: [],
  pattern: [],
  catches: [],
  ignores: [],
};

/** An author who writes matchers but no severity wants the action to be stopped. */
export const severityOf = (rule: Rule): Severity => rule.severity ?? 'block';

export const hasMatchers = (rule: Rule): boolean => MATCHERS.some((matcher) => rule[matcher].length > 0);

export const appliesTo = ({ agents }: Draft, agent: string): boolean =>
  agents.length === 0 || agents.includes(agent.toLowerCase());

export const ruleOf = (draft: Rule): Rule => ({
  title: draft.title,
  reason: squeeze(draft.reason),
  severity: draft.severity,
  command: draft.command,
  mentions: draft.mentions,
  path: draft.path,
  tool: draft.tool,
  pattern: draft.pattern,
});

export const strangersIn = ({ agents }: Draft, names: readonly string[]): string[] =>
  agents.filter((agent) => !names.some((name) => name.toLowerCase() === agent));
