import { z } from 'zod';
import { withEdits, type Files } from '../files/paths.ts';
import { holdSchema, type Hold } from '../sync/holds.ts';
import { applyPatch, patchSchema, reversed } from '../sync/patch.ts';
import { verdictSchema, type Verdict } from '../sync/verdicts.ts';

export interface Computer {
  readonly id: string;
  readonly name: string;
}

/** What one act of review means for one agent. It is a file in the fleet until a deployment has carried it out. */
export const decisionSchema = z.object({
  format: z.literal(1),
  /** How many changes the steward decided by hand. */
  changes: z.number().int().nonnegative(),
  /** The accepted lines, as edits to the agent's base. */
  base: z.array(patchSchema),
  /** The fleet got other text than the base did, so that once it is deployed the agent's own is off its disk. */
  altered: z.boolean().optional(),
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

/** It is written as for a decision that is deployed. Whether that is so can change, and only `addUp` knows. */
export function undoOf(name: string, { changes, base, altered, kept }: Decision): Decision {
  return { ...NO_DECISION, changes, base: base.toReversed().map(reversed), altered, undoes: name, reopened: kept };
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
  const pending = new Set(decisions.map(([name]) => name));
  function effectOf([name, decision]: Decisions[number]): Decision {
    if (undone.has(name)) return { ...decision, changes: 0, verdicts: [] };
    if (decision.undoes === undefined) return decision;
    if (pending.has(decision.undoes)) return { ...decision, changes: 0, reopened: [] };
    return decision.altered ? { ...decision, base: [] } : decision;
  }
  return decisions.map(effectOf).reduce(withDecision, { base: lastApproved, verdicts: [], reopened: [], changes: 0 });
}
