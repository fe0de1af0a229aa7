import { z } from 'zod';
import { withEdits, type Files } from '../files/paths.ts';
import { holdSchema, type Hold } from '../sync/holds.ts';
import { applyPatch, patchSchema, reversed } from '../sync/patch.ts';
import { verdictSchema, type Verdict } from '../sync/verdicts.ts';

/** What one act of review means for one agent. It is a file in the fleet until a deployment has carried it out. */
export const decisionSchema = z.object({
  format: z.literal(1),
  /** How many changes the steward decided by hand. */
  changes: z.number().int().nonnegative(),
  /** The accepted lines, as edits to the agent's base. */
  base: z.array(patchSchema),
  verdicts: z.array(verdictSchema),
  /** The agent's text that this decision lets go of, in case it is undone once deployed. */
  kept: z.array(holdSchema),
  /** For an undo: the decision that it takes back, and the holds that this brings back. */
  undoes: z.string().optional(),
  reopened: z.array(holdSchema),
});
export type Decision = z.infer<typeof decisionSchema>;

export const NO_DECISION: Decision = { format: 1, changes: 0, base: [], verdicts: [], kept: [], reopened: [] };

/** Decisions by name, oldest first. */
export type Decisions = readonly (readonly [name: string, decision: Decision])[];

export function undoOf(name: string, decision: Decision, deployed: boolean): Decision {
  return {
    ...NO_DECISION,
    changes: deployed ? decision.changes : 0,
    base: decision.base.toReversed().map(reversed),
    undoes: name,
    reopened: deployed ? decision.kept : [],
  };
}

/** What the decisions not yet deployed add up to. */
export interface Decided {
  readonly base: Files;
  readonly verdicts: readonly Verdict[];
  readonly reopened: readonly Hold[];
  readonly changes: number;
}

export function withDecision(decided: Decided, decision: Decision): Decided {
  const edits: Record<string, string | null> = {};
  for (const patch of decision.base) {
    const text = patch.path in edits ? edits[patch.path] : decided.base[patch.path];
    edits[patch.path] = applyPatch(patch, text ?? undefined) ?? null;
  }
  return {
    base: withEdits(decided.base, edits),
    verdicts: [...decided.verdicts, ...decision.verdicts],
    reopened: [...decided.reopened, ...decision.reopened],
    changes: decided.changes + decision.changes,
  };
}

export function addUp(lastApproved: Files, decisions: Decisions): Decided {
  const undone = new Set(decisions.map(([, decision]) => decision.undoes));
  return decisions
    .map(([name, decision]) => (undone.has(name) ? { ...decision, changes: 0, verdicts: [] } : decision))
    .reduce(withDecision, { base: lastApproved, verdicts: [], reopened: [], changes: 0 });
}
