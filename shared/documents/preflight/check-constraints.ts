// Finds the mistakes in constraints.md, and the rules that can be enforced.
import { LIMITS } from '../../base/limits.ts';
import {
  appliesTo,
  BLANK,
  EXAMPLES,
  hasMatchers,
  ruleOf,
  type Constraint,
  type ExampleKind,
  type Rule,
} from '../constraints/constraint.ts';
import { parse, type Placed } from '../constraints/parse.ts';
import { mistakeAt, sortMistakes, type Mistake } from '../outline.ts';
import { actionOfTry, EXAMPLE_PLACE, tryOf } from './examples.ts';
import { judge } from './judge.ts';
import { patternFault } from './pattern.ts';

/** Returns undefined if the example gets the expected verdict. */
export function exampleFault(rule: Rule, kind: ExampleKind, example: string): string | undefined {
  const isCaught = judge([rule], actionOfTry(tryOf(example), rule), EXAMPLE_PLACE).matches.length > 0;
  if (isCaught === (kind === 'catches')) return undefined;
  return isCaught
    ? `“${rule.title}” should ignore ${example}, and catches it.`
    : `“${rule.title}” should catch ${example}, and ${hasMatchers(rule) ? 'does not' : 'has no matcher'}.`;
}

export interface Checked extends Constraint {
  /** Examples that get the wrong verdict. Unlike a mistake, a failing example does not stop the rule from being enforced. */
  readonly failures: readonly Mistake[];
}

function checked({ constraint, section, lines }: Placed): Checked {
  const entries = lines ? [] : section.fields;
  const faults = (field: string, faultOf: (value: string) => string | undefined): Mistake[] =>
    entries
      .filter((entry) => entry.field === field)
      .flatMap(({ values, line }) =>
        values.flatMap((value) => faultOf(value) ?? []).map((message) => mistakeAt(line, message)),
      );

  const mistakes = [...constraint.mistakes, ...faults('pattern', patternFault)];
  const excess = entries.filter(({ field, values }) => values.length > 0 && EXAMPLES.some((kind) => kind === field))[
    LIMITS.examples
  ];
  if (excess) {
    const message = `A constraint may have ${LIMITS.examples} examples. Take some out, or split it in two.`;
    return { ...constraint, mistakes, failures: [mistakeAt(excess.line, message)] };
  }
  const failures =
    mistakes.length > 0
      ? []
      : EXAMPLES.flatMap((kind) => faults(kind, (example) => exampleFault(constraint, kind, example)));
  return { ...constraint, mistakes, failures };
}

export interface Checks {
  readonly constraints: readonly Checked[];
  /** All mistakes in the file. `faults` adds the failing examples. Both are sorted by line. */
  readonly mistakes: readonly Mistake[];
  readonly faults: readonly Mistake[];
}

export function checkConstraints(source: string): Checks {
  const { placed, strays } = parse(source);
  const constraints = placed.map(checked);
  const mistakes = sortMistakes([...strays, ...constraints.flatMap((each) => each.mistakes)]);
  return {
    constraints,
    mistakes,
    faults: sortMistakes([...mistakes, ...constraints.flatMap((each) => each.failures)]),
  };
}

/** A rule with a mistake could match anything or nothing. It is put in the prompt, but not enforced. */
const isEnforceable = (constraint: Constraint): boolean => hasMatchers(constraint) && constraint.mistakes.length === 0;

/** Without an agent, returns the rules of all agents. */
export const rulesFor = (constraints: readonly Constraint[], agent: string | undefined): Rule[] =>
  constraints.filter((each) => isEnforceable(each) && (agent === undefined || appliesTo(each, agent))).map(ruleOf);

/** All rules for an agent. Those that are not enforced have no matchers. */
export const toldRulesFor = (source: string, agent: string): Rule[] =>
  checkConstraints(source)
    .constraints.filter((each) => appliesTo(each, agent))
    .map((each) =>
      ruleOf(
        isEnforceable(each) ? each : { ...BLANK, title: each.title, reason: each.reason, severity: each.severity },
      ),
    );
