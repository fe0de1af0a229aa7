// The one record of a decision, and what the records not yet deployed add up to.
import { z } from 'zod';
import { uniqueBy } from '../../base/group-by.ts';
import type { Files } from '../../base/paths/paths.ts';
import { storedVerdictSchema, type StoredVerdict } from '../merge/format-1.ts';
import { holdSchema, type Hold } from '../merge/holds.ts';
import { patchSchema, reversed, withPatches } from '../merge/patch.ts';
import { CHANGE_KINDS } from './change.ts';

/** What the next deployment has to do about a decision. */
const effectsSchema = z.object({
  /** How many changes the steward decided by hand. */
  count: z.number().int().nonnegative(),
  /** The accepted lines, as edits to the agent's base. */
  base: z.array(patchSchema),
  verdicts: z.array(storedVerdictSchema),
  /** The agent's text that this decision lets go of, in case it is undone once deployed. */
  kept: z.array(holdSchema),
  /** The holds that an undo or a dispute brings to the inbox. */
  reopened: z.array(holdSchema),
});
export type Effects = z.infer<typeof effectsSchema>;

export const NO_EFFECTS: Effects = { count: 0, base: [], verdicts: [], kept: [], reopened: [] };

const decidedChangeSchema = z.object({
  path: z.string(),
  /** The fleet's file that it belongs in. */
  source: z.string(),
  kind: z.enum(CHANGE_KINDS),
  renamedFrom: z.string().optional(),
  isWipe: z.boolean().optional(),
  removed: z.array(z.string()),
  added: z.array(z.string()),
  /** Two decisions are about the same change if they have one of these in common. */
  keys: z.array(z.string()),
});
export type DecidedChange = z.infer<typeof decidedChangeSchema>;

const computerSchema = z.object({ id: z.string(), name: z.string() });
export type Computer = z.infer<typeof computerSchema>;

/** One by one, in bulk, or by a standing rule such as a file's policy. */
export const METHODS = ['one', 'bulk', 'rule'] as const;
export type Method = (typeof METHODS)[number];

/** One act of review, for one agent and any number of its changes. */
export const decisionSchema = z.object({
  format: z.literal(2),
  /** `edit` accepts the steward's own wording. `merge` fits this computer's decisions to another's. */
  action: z.enum(['accept', 'reject', 'edit', 'both', 'share', 'undo', 'merge']),
  /** One more than any among this agent's records on its computer. Decisions are in this order, and `time` is only shown. */
  sequence: z.number().int().nonnegative(),
  time: z.iso.datetime().optional(),
  /** Format 1 did not record how a decision was made, where, or on what. */
  how: z.enum(METHODS).optional(),
  computer: computerSchema.optional(),
  /** The agent's newest snapshot on that computer. */
  snapshot: z.string().optional(),
  reason: z.string().optional(),
  changes: z.array(decidedChangeSchema),
  /** By the fleet's file, the keys of what the steward put there in place of the agent's text. */
  wording: z.record(z.string(), z.array(z.string())).optional(),
  /** For an undo, the name of the decision that it takes back. */
  undoes: z.string().optional(),
  /** Gone once it is deployed. Only a rejection then stays in the fleet, so that its text is known if it returns. */
  effects: effectsSchema.optional(),
});
export type Decision = z.infer<typeof decisionSchema>;

/** Decisions by name, in order. */
export type Decisions = readonly (readonly [name: string, decision: Decision])[];

/** It is written as for a decision that is deployed. Whether that is so can change, and only `addUp` knows. */
export const effectsOfUndoing = ({ count, base, kept }: Effects): Effects => ({
  ...NO_EFFECTS,
  count,
  base: base.toReversed().map(reversed),
  reopened: kept,
});

/** What the decisions not yet deployed add up to. */
export interface Decided {
  readonly base: Files;
  readonly verdicts: readonly StoredVerdict[];
  readonly reopened: readonly Hold[];
  readonly changes: number;
}

export function withEffects(decided: Decided, effects: Effects): Decided {
  return {
    base: withPatches(decided.base, effects.base),
    verdicts: [...decided.verdicts, ...effects.verdicts],
    reopened: [...decided.reopened, ...effects.reopened],
    changes: decided.changes + effects.count,
  };
}

/** The decisions that have been taken back, by name. */
export const undoneAmong = (decisions: Decisions): Set<string | undefined> =>
  new Set(decisions.flatMap(([, { undoes }]) => undoes ?? []));

export function addUp(lastApproved: Files, decisions: Decisions): Decided {
  const undone = undoneAmong(decisions);
  const pending = new Set(decisions.map(([name]) => name));
  function effectsOf([name, { undoes, effects = NO_EFFECTS }]: Decisions[number]): Effects {
    if (undone.has(name)) return { ...effects, count: 0, verdicts: [] };
    return undoes !== undefined && pending.has(undoes) ? { ...effects, count: 0, reopened: [] } : effects;
  }
  return decisions.map(effectsOf).reduce(withEffects, { base: lastApproved, verdicts: [], reopened: [], changes: 0 });
}

/** A file with a change that two of the steward's computers decided differently. */
export interface Dispute {
  readonly agent: string;
  /** As the agent's workspace names it. */
  readonly path: string;
}

export const eachOnce = (disputes: readonly Dispute[]): Dispute[] =>
  uniqueBy(disputes, ({ agent, path }) => `${agent}/${path}`);
