// Format 1 stored a decision's effects in one file and a rejection's text in another, and the action only in the commit
// message. The functions here convert both files to the current record.
import { z } from 'zod';
import { format1RejectedEditSchema } from '../merge/format-1.ts';
import { heldChangeSchema } from '../merge/held-changes.ts';
import { getPatchTexts, patchSchema, type FilePatch } from '../merge/patch.ts';
import { findKeyedChanges, getFileChangeKey } from './change-keys.ts';
import type { DecidedChange, Decision } from './decision.ts';

export const format1DecisionSchema = z.object({
  format: z.literal(1),
  changes: z.number().int().nonnegative(),
  base: z.array(patchSchema),
  /** Whether the text written to the fleet differed from the text written to the base. */
  altered: z.boolean().optional(),
  verdicts: z.array(format1RejectedEditSchema),
  /** The agent's text that the decision discarded. */
  kept: z.array(heldChangeSchema),
  undoes: z.string().optional(),
  reopened: z.array(heldChangeSchema),
});

export const format1RejectionSchema = z.object({
  format: z.literal(1),
  time: z.iso.datetime(),
  reason: z.string().optional(),
  entries: z.array(z.object({ path: z.string(), kind: z.enum(['add', 'remove']), lines: z.array(z.string()) })),
});

/** What the upgrade needs to know that is not in the record. */
export interface UpgradeContext {
  readonly name: string;
  /** Maps a workspace path to its fleet file. */
  readonly getSource: (path: string) => string;
  readonly isPending: (name: string) => boolean;
}

/** Fills in only the keys, because the text of a rejection is in its other file. */
function toDecidedChanges(patch: FilePatch, source: string): DecidedChange[] {
  const change = { path: patch.path, source, removed: [], added: [] };
  if (patch.after === null) return [{ ...change, kind: 'delete', keys: [getFileChangeKey('delete', patch.path)] }];
  const { changes } = findKeyedChanges(patch.path, ...getPatchTexts(patch));
  return changes.map(({ keys }) => ({ ...change, kind: 'edit', keys: [...keys] }));
}

export function upgradeFormat1Decision(
  old: z.infer<typeof format1DecisionSchema>,
  { name, getSource, isPending }: UpgradeContext,
): Decision {
  const { changes: count, base, altered, verdicts, kept, undoes, reopened } = old;
  const action = undoes ? 'undo' : altered ? 'edit' : base.length > 0 ? 'accept' : 'reject';
  // Once the steward's wording was deployed, the agent's text had left its disk, so an undo must not edit the base.
  const isBaseDone = undoes !== undefined && altered && !isPending(undoes);
  return {
    format: 2,
    action: action === 'accept' && count === 0 ? 'record' : action,
    sequence: Number.parseInt(name, 10) || 0,
    how: count === 0 ? 'rule' : undefined,
    changes: undoes
      ? []
      : (action === 'accept' ? base : kept).flatMap((patch) => toDecidedChanges(patch, getSource(patch.path))),
    undoes,
    effects: { count, base: isBaseDone ? [] : base, verdicts, discarded: kept, reopened },
  };
}

export const upgradeFormat1Rejection = (
  { time, reason, entries }: z.infer<typeof format1RejectionSchema>,
  { getSource }: UpgradeContext,
): Decision => ({
  format: 2,
  action: 'reject',
  sequence: 0,
  time,
  reason,
  changes: entries.map(({ path, kind, lines }) => ({
    path,
    source: getSource(path),
    kind: 'edit',
    removed: kind === 'remove' ? lines : [],
    added: kind === 'add' ? lines : [],
    keys: [],
  })),
});
