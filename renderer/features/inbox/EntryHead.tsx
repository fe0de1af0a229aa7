// What stands above an entry's lines: why it needs its own decision, and what its lines cannot show.
import type { ReactNode } from 'react';
import { uniqueBy } from '../../../shared/base/collections.ts';
import { pickApplicable } from '../../../shared/base/text/format.ts';
import { HELD_REASON_LABELS, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { FLAG_LABELS, type ChangeFlag, type FlagEvidence } from '../../../shared/sync/steward/flag.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Excerpt, VisibleText } from '../../ui/Excerpt.tsx';

/** In a longer entry, a marked phrase is hard to find. */
const MAX_LINES_WITHOUT_QUOTE = 5;

export const getFlagTone = (flag: ChangeFlag | undefined): Tone =>
  flag && ['wipe', 'secret', 'evicts-pin', 'changes-pin', 'hidden-text', 'payment'].includes(flag) ? 'red' : 'amber';

/** The parts of the entry's own lines that the evidence points to. Hidden text is shown by a placeholder instead. */
function listPhrases({ added, removed }: AnnotatedChange, { flag, quote = [], path }: FlagEvidence): string[] {
  const phrases = path === undefined && flag !== 'hidden-text' ? quote.filter(({ marked }) => marked) : [];
  const isIn = (lines: readonly string[], text: string): boolean => lines.some((line) => line.includes(text));
  return phrases.map(({ text }) => text).filter((text) => isIn(added, text) || isIn(removed, text));
}

export const listFlaggedPhrases = (change: AnnotatedChange): string[] =>
  change.evidence.flatMap((evidence) => listPhrases(change, evidence));

/** A phrase that is marked in a short entry is not quoted as well. Its reason is then given only once. */
function listShownEvidence(change: AnnotatedChange): FlagEvidence[] {
  const isShort = Math.max(change.added.length, change.removed.length) <= MAX_LINES_WITHOUT_QUOTE;
  const evidence = change.evidence.map((each) =>
    isShort && listPhrases(change, each).length > 0 ? { flag: each.flag, reason: each.reason } : each,
  );
  return uniqueBy(evidence, (each) => JSON.stringify(each));
}

function Evidence({ flag, reason, quote, path, line }: FlagEvidence): ReactNode {
  return (
    <div className="evidence">
      <p>
        <Badge tone={getFlagTone(flag)} title={FLAG_LABELS[flag].title}>
          {FLAG_LABELS[flag].label}
        </Badge>{' '}
        <VisibleText text={reason} /> {path && <span className="muted">{path}</span>}
      </p>
      {quote && (
        <Excerpt label={`The evidence for ${FLAG_LABELS[flag].label}`} lines={[{ mark: 'same', spans: quote, line }]} />
      )}
    </div>
  );
}

function explainHold({ heldBecause }: AnnotatedChange): string | undefined {
  if (!heldBecause) return undefined;
  return pickApplicable([
    [true, `because ${HELD_REASON_LABELS[heldBecause]}`],
    [heldBecause === 'dispute', 'The marked lines are what the other decision would change.'],
    [heldBecause === 'clash', 'To accept this, rename or delete the approved one first.'],
  ]).join(' ');
}

interface Props {
  readonly change: AnnotatedChange;
  /** Whether it removes lines that were never approved. */
  readonly losesUndecided: boolean;
}

export function EntryHead({ change, losesUndecided }: Props): ReactNode {
  const { kind, path, renamedFrom, movedFrom, movedTo, size, pinned, flags, evidence, heldBecause } = change;
  const remarks = pickApplicable([
    [kind === 'rename', `The agent renamed ${renamedFrom} to ${path}.`],
    [kind === 'rename' && size.delta < 0, 'Under that name it is no longer loaded at boot.'],
    [kind === 'delete', 'The agent deleted this file.'],
    [kind === 'move', movedTo ? `Moved from ${movedFrom} to ${movedTo}.` : 'Moved within this file.'],
    [losesUndecided, 'Some undecided lines were removed too. Restoring returns them to the agent, still undecided.'],
  ]);
  const isPinned = pinned && !flags.includes('changes-pin') && !flags.includes('evicts-pin');
  if (remarks.length + evidence.length === 0 && !heldBecause && !isPinned) return null;
  return (
    <div className="entry-head">
      {listShownEvidence(change).map((each, index) => (
        <Evidence key={index} {...each} />
      ))}
      {heldBecause && (
        <p>
          <Badge tone="grey">Held</Badge> {explainHold(change)}
        </p>
      )}
      {isPinned && (
        <p>
          <Badge tone="amber">Pinned</Badge> It is in a pinned line or section.
        </p>
      )}
      {remarks.length > 0 && <p className="muted">{remarks.join(' ')}</p>}
    </div>
  );
}
