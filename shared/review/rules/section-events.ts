// What past decisions say about each section: whether to offer a rule for it, and what its rule has accepted.
import { z } from 'zod';
import { groupBy } from '../../base/collections.ts';
import { truncate } from '../../base/text/format.ts';
import { shortHash } from '../../base/text/hash.ts';
import { stripLineMarker } from '../../base/text/markdown.ts';
import { compareWording } from '../../base/text/wording.ts';
import { getHeadingKey } from '../../sync/fleet/standing-rule.ts';
import type { DecidedChange, Decision } from '../../sync/steward/decision.ts';
import { getChangeHeading, isRoutineUpdate, type ChangedLines } from './routine-update.ts';

const updateSchema = z.object({
  /** The start of the new text. */
  text: z.string(),
  values: z.array(z.object({ from: z.string(), to: z.string() })),
});
export type NumberUpdate = z.infer<typeof updateSchema>;

/** What one decision did in one section. */
export const sectionEventSchema = z.object({
  file: z.string(),
  headingKey: z.string(),
  /** `taken` is an accept by a standing rule. `objected` is a rejection, a rewording or an undo. */
  outcome: z.enum(['accepted', 'taken', 'objected']),
  updates: z.array(updateSchema),
  /** Of the lines that were accepted. */
  lineHashes: z.array(z.string()),
});
export type SectionEvent = z.infer<typeof sectionEventSchema>;

const MAX_TEXT_LENGTH = 100;

export const summarizeUpdate = ({ removed, added }: ChangedLines): NumberUpdate => ({
  text: truncate(stripLineMarker(added[0] ?? ''), MAX_TEXT_LENGTH),
  values: [...(compareWording(removed, added).values ?? [])],
});

/** With `isUndone`, returns the events of undoing the decision. */
export function listSectionEvents({ action, how, rule, changes }: Decision, isUndone = false): SectionEvent[] {
  if (action === 'undo' || (how === 'rule' && !rule)) return [];
  const outcome = isUndone || action !== 'accept' ? 'objected' : rule ? 'taken' : 'accepted';
  const isUpdate = (change: DecidedChange): boolean => change.kind === 'edit' && isRoutineUpdate(change);
  const relevant = outcome === 'accepted' ? changes.filter(isUpdate) : changes;
  return [...groupBy(relevant, ({ path }) => path)].flatMap(([file, inFile]) =>
    [...groupBy(inFile, (change) => getHeadingKey(rule?.heading ?? getChangeHeading(change)))].map(
      ([headingKey, inSection]) => {
        const accepted = outcome === 'objected' ? [] : inSection;
        const lineHashes = accepted.flatMap(({ added }) => added.map((line) => shortHash(line)));
        return { file, headingKey, outcome, updates: accepted.map(summarizeUpdate), lineHashes };
      },
    ),
  );
}

/** Of one section's events, newest first: the steward's own accepts since the last objection or use of a rule. */
export function listUnopposedAccepts<Event extends SectionEvent>(events: readonly Event[]): Event[] {
  const end = events.findIndex(({ outcome }) => outcome !== 'accepted');
  return events.slice(0, end === -1 ? undefined : end);
}

/** The keys of a decision's updates. After an undo, these wait for the steward. */
export const listUpdateKeys = ({ changes }: Decision): string[] =>
  changes.flatMap((change) => (change.kind === 'edit' && isRoutineUpdate(change) ? change.keys : []));
