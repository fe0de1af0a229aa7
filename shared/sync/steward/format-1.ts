// Format 1 stored a decision's effects in one file and a rejection's text in another, and their kind only in the commit
// message. This converts both to the current record.
import { z } from 'zod';
import { releasedVerdictSchema } from '../merge/format-1.ts';
import { holdSchema } from '../merge/holds.ts';
import { patchSchema, sidesOf, type Patch } from '../merge/patch.ts';
import type { DecidedChange, Decision } from './decision.ts';
import { changesBetween, keyOfFile } from './keys.ts';

export const releasedDecisionSchema = z.object({
  format: z.literal(1),
  changes: z.number().int().nonnegative(),
  base: z.array(patchSchema),
  /** Whether the text written to the fleet differed from the text written to the base. */
  altered: z.boolean().optional(),
  verdicts: z.array(releasedVerdictSchema),
  kept: z.array(holdSchema),
  undoes: z.string().optional(),
  reopened: z.array(holdSchema),
});

export const releasedRejectionSchema = z.object({
  format: z.literal(1),
  time: z.iso.datetime(),
  reason: z.string().optional(),
  entries: z.array(z.object({ path: z.string(), kind: z.enum(['add', 'remove']), lines: z.array(z.string()) })),
});

/** What the upgrade needs to know that is not in the record. */
export interface Surroundings {
  readonly name: string;
  /** Maps a workspace path to its fleet file. */
  readonly sourceOf: (path: string) => string;
  readonly isPending: (name: string) => boolean;
}

/** Fills in only the keys, because the text of a rejection is in its other file. */
function changesIn(patch: Patch, source: string): DecidedChange[] {
  const change = { path: patch.path, source, removed: [], added: [] };
  if (patch.after === null) return [{ ...change, kind: 'delete', keys: [keyOfFile('delete', patch.path)] }];
  return changesBetween(patch.path, ...sidesOf(patch)).changes.map(({ keys }) => ({
    ...change,
    kind: 'edit',
    keys: [...keys],
  }));
}

export function fromReleasedDecision(
  old: z.infer<typeof releasedDecisionSchema>,
  { name, sourceOf, isPending }: Surroundings,
): Decision {
  const { changes: count, base, altered, verdicts, kept, undoes, reopened } = old;
  const action = undoes ? 'undo' : altered ? 'edit' : base.length > 0 ? 'accept' : 'reject';
  // Once the steward's wording was deployed, the agent's text had left its disk, so an undo must not edit the base.
  const isBaseDone = undoes !== undefined && altered && !isPending(undoes);
  return {
    format: 2,
    action,
    sequence: Number.parseInt(name, 10) || 0,
    how: count === 0 ? 'rule' : undefined,
    changes: undoes
      ? []
      : (action === 'accept' ? base : kept).flatMap((patch) => changesIn(patch, sourceOf(patch.path))),
    undoes,
    effects: { count, base: isBaseDone ? [] : base, verdicts, kept, reopened },
  };
}

export const fromReleasedRejection = (
  { time, reason, entries }: z.infer<typeof releasedRejectionSchema>,
  { sourceOf }: Surroundings,
): Decision => ({
  format: 2,
  action: 'reject',
  sequence: 0,
  time,
  reason,
  changes: entries.map(({ path, kind, lines }) => ({
    path,
    source: sourceOf(path),
    kind: 'edit',
    removed: kind === 'remove' ? lines : [],
    added: kind === 'add' ? lines : [],
    keys: [],
  })),
});
