import type { Rule } from '../constraints/constraint.ts';
import type { Action, Place } from './action.ts';
import { search } from './pattern.ts';
import { conclude, shortlist, type Verdict } from './verdict.ts';

/** The verdict is the strongest severity among the rules that match. */
export const judge = (rules: readonly Rule[], action: Action, place: Place): Verdict =>
  conclude(shortlist(rules, action, place), search);
