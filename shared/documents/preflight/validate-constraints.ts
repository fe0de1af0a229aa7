// Finds the mistakes in constraints.md, and the constraints that can be enforced.
import { LIMITS } from '../../base/limits.ts';
import {
  appliesToAgent,
  EXAMPLE_FIELDS,
  hasMatchers,
  NO_MATCHERS,
  toBaseConstraint,
  type BaseConstraint,
  type Constraint,
  type ExampleField,
} from '../constraints/constraint.ts';
import { parseConstraintFile, type LocatedConstraint } from '../constraints/parse.ts';
import { createMistake, sortMistakes, type Mistake } from '../outline.ts';
import { evaluateAction } from './evaluate.ts';
import { EXAMPLE_LOCATION, exampleToAction, parseExample } from './examples.ts';
import { findPatternProblem } from './match-pattern.ts';

/** Returns undefined if the example gets the expected verdict. */
export function findExampleProblem(
  constraint: BaseConstraint,
  kind: ExampleField,
  example: string,
): string | undefined {
  const isCaught =
    evaluateAction([constraint], exampleToAction(parseExample(example), constraint), EXAMPLE_LOCATION).matches.length >
    0;
  if (isCaught === (kind === 'catches')) return undefined;
  return isCaught
    ? `“${constraint.title}” should ignore ${example}, but catches it.`
    : `“${constraint.title}” should catch ${example}, but ${hasMatchers(constraint) ? 'does not' : 'has no matcher'}.`;
}

export interface ValidatedConstraint extends Constraint {
  /** Examples that get the wrong verdict. Unlike a mistake, a failing example does not stop enforcement. */
  readonly failures: readonly Mistake[];
}

function validateConstraint({ constraint, section, lines }: LocatedConstraint): ValidatedConstraint {
  const entries = lines ? [] : section.fields;
  const findProblems = (field: string, findProblem: (value: string) => string | undefined): Mistake[] =>
    entries
      .filter((entry) => entry.field === field)
      .flatMap(({ values, line }) =>
        values.flatMap((value) => findProblem(value) ?? []).map((message) => createMistake(line, message)),
      );

  const mistakes = [...constraint.mistakes, ...findProblems('pattern', findPatternProblem)];
  const excess = entries.filter(
    ({ field, values }) => values.length > 0 && EXAMPLE_FIELDS.some((kind) => kind === field),
  )[LIMITS.examples];
  if (excess) {
    const message = `A constraint can have at most ${LIMITS.examples} examples. Remove some, or split it in two.`;
    return { ...constraint, mistakes, failures: [createMistake(excess.line, message)] };
  }
  if (mistakes.length > 0) return { ...constraint, mistakes, failures: [] };
  const failures = EXAMPLE_FIELDS.flatMap((kind) =>
    findProblems(kind, (example) => findExampleProblem(constraint, kind, example)),
  );
  return { ...constraint, mistakes, failures };
}

export interface ConstraintValidation {
  readonly constraints: readonly ValidatedConstraint[];
  /** All mistakes in the file. `faults` adds the failing examples. Both are sorted by line. */
  readonly mistakes: readonly Mistake[];
  readonly faults: readonly Mistake[];
}

export function validateConstraints(source: string): ConstraintValidation {
  const { located, strayMistakes } = parseConstraintFile(source);
  const constraints = located.map(validateConstraint);
  const mistakes = sortMistakes([...strayMistakes, ...constraints.flatMap((each) => each.mistakes)]);
  const faults = sortMistakes([...mistakes, ...constraints.flatMap((each) => each.failures)]);
  return { constraints, mistakes, faults };
}

/** A constraint with a mistake could match anything or nothing. It is put in the prompt, but not enforced. */
const isEnforceable = (constraint: Constraint): boolean => hasMatchers(constraint) && constraint.mistakes.length === 0;

/** Without an agent, returns the constraints of all agents. */
export const getEnforcedConstraints = (
  constraints: readonly Constraint[],
  agent: string | undefined,
): BaseConstraint[] =>
  constraints
    .filter((each) => isEnforceable(each) && (agent === undefined || appliesToAgent(each, agent)))
    .map(toBaseConstraint);

/** All constraints for an agent. Those that are not enforced have no matchers. */
export const getPromptConstraints = (source: string, agent: string): BaseConstraint[] =>
  validateConstraints(source)
    .constraints.filter((each) => appliesToAgent(each, agent))
    .map((each) => toBaseConstraint(isEnforceable(each) ? each : { ...each, ...NO_MATCHERS }));
