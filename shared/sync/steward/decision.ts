// The stored record of a decision, and the combined effect of the decisions that are not yet deployed.
import { z } from 'zod';
import { uniqueBy } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import { standingRuleSchema } from '../fleet/standing-rule.ts';
import { storedRejectedEditSchema, type StoredRejectedEdit } from '../merge/format-1.ts';
import { heldChangeSchema, type HeldChange } from '../merge/held-changes.ts';
import { patchSchema, reversePatch, withPatches } from '../merge/patch.ts';
import { CHANGE_KINDS } from './change.ts';

/** What the next deployment has to do about a decision. */
const effectsSchema = z.object({
  /** How many changes the steward decided by hand. */
  count: z.number().int().nonnegative(),
  /** The accepted lines, as edits to the agent's base. */
  base: z.array(patchSchema),
  /** The rejected edits, named like the deployment's field that they go into. */
  verdicts: z.array(storedRejectedEditSchema),
  /** The agent's text that this decision discards, saved so that an undo after a deployment can bring it back. */
  discarded: z.array(heldChangeSchema),
  /** The held changes that an undo or a dispute brings to the inbox. */
  reopened: z.array(heldChangeSchema),
});
export type DecisionEffects = z.infer<typeof effectsSchema>;

export const NO_EFFECTS: DecisionEffects = { count: 0, base: [], verdicts: [], discarded: [], reopened: [] };

/** `read`: the steward had the text on screen. `bulk`: it was decided with others, unseen. `rule`: nobody was asked. */
const DECISION_METHODS = ['read', 'bulk', 'rule'] as const;
export type DecisionMethod = (typeof DECISION_METHODS)[number];

const decidedChangeSchema = z.object({
  path: z.string(),
  /** The fleet file that the change belongs in. */
  source: z.string(),
  kind: z.enum(CHANGE_KINDS),
  renamedFrom: z.string().optional(),
  /** For the file that lost text in a move: the file that got it. */
  movedTo: z.string().optional(),
  isWipe: z.boolean().optional(),
  /** Format 1 recorded neither of these. */
  heading: z.string().optional(),
  how: z.enum(DECISION_METHODS).optional(),
  removed: z.array(z.string()),
  added: z.array(z.string()),
  /** Two decisions are about the same change if they share a key. */
  keys: z.array(z.string()),
});
export type DecidedChange = z.infer<typeof decidedChangeSchema>;

const computerSchema = z.object({ id: z.string(), name: z.string() });
export type Computer = z.infer<typeof computerSchema>;

/** One review action, on any number of changes of one agent. */
export const decisionSchema = z.object({
  format: z.literal(2),
  /**
   * `edit` accepts the steward's own wording. `merge` reconciles this computer's decisions with another's.
   * `record` puts notes into the fleet without review, and `reopen` takes them out again, to be reviewed whole.
   */
  action: z.enum(['accept', 'reject', 'edit', 'both', 'share', 'undo', 'merge', 'record', 'reopen']),
  /** One more than the highest among this agent's records on the deciding computer. It sets the order, not `time`. */
  sequence: z.number().int().nonnegative(),
  time: z.iso.datetime().optional(),
  /** `read` only if every change was read. Format 1 did not record the method, the computer or the snapshot. */
  how: z.enum(DECISION_METHODS).optional(),
  /** The standing rule that made this decision. */
  rule: standingRuleSchema.optional(),
  computer: computerSchema.optional(),
  /** The agent's newest snapshot on the deciding computer. */
  snapshot: z.string().optional(),
  reason: z.string().optional(),
  changes: z.array(decidedChangeSchema),
  /** By fleet file, the keys of the text that the steward wrote instead of the agent's. */
  wording: z.record(z.string(), z.array(z.string())).optional(),
  /** For an undo, the name of the decision that it undoes. */
  undoes: z.string().optional(),
  /** For an undo, the keys of the updates that it returns to the inbox. No standing rule accepts those. */
  returned: z.array(z.string()).optional(),
  /** Removed after the deployment. Only rejections then stay in the fleet, so that their text is recognised later. */
  effects: effectsSchema.optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

/** Decisions by name, in order. */
export type NamedDecisions = readonly (readonly [name: string, decision: Decision])[];

/** Assumes that the decision is deployed. `sumPendingEffects` adjusts the result if it is not. */
export const getUndoEffects = ({ count, base, discarded }: DecisionEffects): DecisionEffects => ({
  ...NO_EFFECTS,
  count,
  base: base.toReversed().map(reversePatch),
  reopened: discarded,
});

/** The combined effect of the decisions that are not yet deployed. */
export interface PendingEffects {
  /** What the last deployment approved. `base` is this with the accepted changes. */
  readonly deployed: Files;
  readonly base: Files;
  readonly rejections: readonly StoredRejectedEdit[];
  readonly reopened: readonly HeldChange[];
  readonly changes: number;
}

export function withEffects(pendingEffects: PendingEffects, effects: DecisionEffects): PendingEffects {
  return {
    deployed: pendingEffects.deployed,
    base: withPatches(pendingEffects.base, effects.base),
    rejections: [...pendingEffects.rejections, ...effects.verdicts],
    reopened: [...pendingEffects.reopened, ...effects.reopened],
    changes: pendingEffects.changes + effects.count,
  };
}

/** The names of the decisions that have been undone. */
export const getUndoneNames = (decisions: NamedDecisions): Set<string | undefined> =>
  new Set(decisions.flatMap(([, { undoes }]) => undoes ?? []));

export function sumPendingEffects(lastApproved: Files, decisions: NamedDecisions): PendingEffects {
  const undone = getUndoneNames(decisions);
  const pending = new Set(decisions.map(([name]) => name));
  function getEffects([name, { undoes, effects = NO_EFFECTS }]: NamedDecisions[number]): DecisionEffects {
    if (undone.has(name)) return { ...effects, count: 0, verdicts: [] };
    return undoes !== undefined && pending.has(undoes) ? { ...effects, count: 0, reopened: [] } : effects;
  }
  return decisions
    .map(getEffects)
    .reduce(withEffects, { deployed: lastApproved, base: lastApproved, rejections: [], reopened: [], changes: 0 });
}

/** A file with a change that two of the steward's computers decided differently. */
export interface Dispute {
  readonly agent: string;
  /** The path in the agent's workspace. */
  readonly path: string;
}

export const dedupeDisputes = (disputes: readonly Dispute[]): Dispute[] =>
  uniqueBy(disputes, ({ agent, path }) => `${agent}/${path}`);
