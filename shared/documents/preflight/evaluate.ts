import type { BaseConstraint } from '../constraints/constraint.ts';
import type { ActionLocation, PlannedAction } from './action.ts';
import { matchPattern } from './match-pattern.ts';
import { decideVerdict, findCandidateMatches, type Verdict } from './verdict.ts';

/** The verdict is the strongest severity among the constraints that match. */
export const evaluateAction = (
  constraints: readonly BaseConstraint[],
  action: PlannedAction,
  location: ActionLocation,
): Verdict => decideVerdict(findCandidateMatches(constraints, action, location), matchPattern);
