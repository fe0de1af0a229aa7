import { collapseSpaces } from '../../base/text/format.ts';
import type { Mistake } from '../outline.ts';

/** From the weakest to the strongest. */
export const SEVERITIES = ['warn', 'ask', 'block'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const MATCHERS = ['command', 'mentions', 'path', 'tool', 'pattern'] as const;
export type Matcher = (typeof MATCHERS)[number];

export const EXAMPLE_FIELDS = ['catches', 'ignores'] as const;
export type ExampleField = (typeof EXAMPLE_FIELDS)[number];

/** The part of a constraint that a machine needs, to check an action and to explain why it was stopped. */
export interface BaseConstraint extends Readonly<Record<Matcher, readonly string[]>> {
  readonly title: string;
  readonly reason: string;
  readonly severity?: Severity | undefined;
}

/** A constraint as its author writes it. */
export interface ConstraintDraft extends BaseConstraint, Readonly<Record<ExampleField, readonly string[]>> {
  /** An empty list means all agents. */
  readonly agents: readonly string[];
}

export interface Constraint extends ConstraintDraft {
  readonly line: number;
  readonly mistakes: readonly Mistake[];
}

export const NO_MATCHERS = { command: [], mentions: [], path: [], tool: [], pattern: [] };

export const EMPTY_CONSTRAINT: ConstraintDraft = {
  title: '',
  reason: '',
  agents: [],
  ...NO_MATCHERS,
  catches: [],
  ignores: [],
};

/** An author who writes matchers but no severity wants the action to be stopped. */
export const getSeverity = (constraint: BaseConstraint): Severity => constraint.severity ?? 'block';

export const hasMatchers = (constraint: BaseConstraint): boolean =>
  MATCHERS.some((matcher) => constraint[matcher].length > 0);

export const appliesToAgent = ({ agents }: ConstraintDraft, agent: string): boolean =>
  agents.length === 0 || agents.includes(agent.toLowerCase());

export function toBaseConstraint(constraint: BaseConstraint): BaseConstraint {
  const { title, reason, severity, command, mentions, path, tool, pattern } = constraint;
  return { title, reason: collapseSpaces(reason), severity, command, mentions, path, tool, pattern };
}

export const findUnknownAgents = ({ agents }: ConstraintDraft, names: readonly string[]): string[] =>
  agents.filter((agent) => !names.some((name) => name.toLowerCase() === agent));
