import { z } from 'zod';
import { shortHash } from '../text/hash.ts';
import { fieldName, unitTexts } from '../text/units.ts';
import { liveText } from './layout.ts';
import { patchSchema, sidesOf, type Patch } from './patch.ts';
import { rebase } from './rebase.ts';
import type { Merge } from './rows.ts';
import type { Verdict } from './verdicts.ts';

/** An edit of the agent's that is off the disk, and kept until the steward decides on it. */
export const holdSchema = patchSchema.extend({
  id: z.string(),
  cause: z.enum(['conflict', 'deleted', 'locked', 'block', 'undone', 'rejoined']),
});
export type Hold = z.infer<typeof holdSchema>;
export type HoldCause = Hold['cause'];

/** `origin` names the deployment or sync, so that the steward's prediction and the machine arrive at the same id. */
export const holdOf = (origin: string, cause: HoldCause, patch: Patch, text = ''): Hold => ({
  ...patch,
  id: shortHash(origin, cause, patch.path, text),
  cause,
});

/** The hold's edit laid over the approved text as it is now. */
export function holdMerge(hold: Hold, approved: string | undefined): Merge {
  const [before = '', after = ''] = sidesOf(hold);
  return rebase(before, after, hold.cause === 'block' ? before : (approved ?? ''));
}

/** What is left of a hold after the verdicts on it, if that still differs from what is approved. */
export function settle(hold: Hold, verdicts: readonly Verdict[], approved: string | undefined): Hold | undefined {
  const own = verdicts.filter((verdict) => verdict.hold === hold.id);
  if (hold.after === null) return own.length === 0 && approved !== undefined ? hold : undefined;
  if (own.length > 0 && (hold.cause === 'block' || hold.cause === 'conflict')) return undefined;

  if (hold.cause === 'conflict' && isAlreadyIn(hold, approved)) return undefined;

  const [before, after = ''] = sidesOf(hold);
  const left =
    own.length === 0
      ? hold
      : {
          ...hold,
          heading: '',
          before: before ?? null,
          after: liveText(rebase(before ?? '', after, before ?? '', { verdicts: own })),
        };
  const differs = holdMerge(left, approved).rows.some((row) =>
    hold.cause === 'conflict' ? row.change === 'add' : row.change,
  );
  return differs ? left : undefined;
}

function linesAddedBy(hold: Hold): string[] {
  const before = new Set(unitTexts(hold.before ?? ''));
  return unitTexts(hold.after ?? '').filter((text) => !before.has(text));
}

/** Whether a text has all the lines that a hold would add, under whatever heading. A field counts only under its own. */
export function isAlreadyIn(hold: Hold, text: string | undefined): boolean {
  const live = new Set(unitTexts(text ?? ''));
  const added = linesAddedBy(hold);
  return added.length > 0 && added.every((line) => live.has(line) && !fieldName(line));
}

/** A line that sync took out and holds was not removed by the agent, though it may since have entered the base. */
export function verdictsImpliedBy(hold: Hold): Verdict[] {
  if (hold.cause === 'block' || hold.cause === 'undone' || hold.cause === 'rejoined') return [];
  return linesAddedBy(hold).map((text) => ({ path: hold.path, kind: 'remove', text }));
}
