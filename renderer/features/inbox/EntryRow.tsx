import { Check, X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { needsOwnDecision } from '../../../shared/review/inbox/cards.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { CardRow } from './card-rows.ts';
import { hasTwoSides } from './change-actions.ts';
import { DiffLines } from './DiffLines.tsx';
import { EntryHead, getFlagTone, listFlaggedPhrases } from './EntryHead.tsx';
import type { EntryState } from './use-card-entries.ts';

const STATE_LABELS: Record<EntryState, string> = {
  waiting: 'Waiting',
  gone: 'Not waiting',
  accept: 'Accepted',
  edit: 'Reworded',
  reject: 'Rejected',
  both: 'Kept both',
  share: 'Shared',
};

/** A note is never called accepted. */
export const describeState = (state: EntryState, isNote: boolean): string =>
  state === 'accept' && isNote ? 'Recorded' : STATE_LABELS[state];

function EntryText({ row: { lines }, change }: Pick<Props, 'row' | 'change'>): ReactNode {
  const { agent, heldBecause, flags, difference } = change;
  const flagged = listFlaggedPhrases(change).join('\n');
  const words = flags.includes('hidden-text') ? 'whole' : difference === 'numbers' ? 'joined' : 'joined-if-alike';
  const separate = lines.flatMap((line) => (line.old ? [line.old, { ...line, old: undefined }] : line));
  const sides = (['added', 'removed'] as const).map((other) => separate.filter(({ mark }) => mark !== other));
  if (!hasTwoSides(change) || sides.some((side) => side.length === 0))
    return <DiffLines lines={lines} words={words} flagged={flagged} />;

  const titles =
    heldBecause === 'dispute' ? ['The current decision', 'The other decision'] : ['Your text', `${agent}’s text`];
  return (
    <div className="sides">
      {titles.map((title, at) => (
        <section key={title} aria-label={title}>
          <h2 className="label">{title}</h2>
          <DiffLines lines={sides[at] ?? []} words={words} flagged={flagged} />
        </section>
      ))}
    </div>
  );
}

interface Props {
  readonly row: CardRow;
  readonly change: AnnotatedChange;
  readonly state: EntryState;
  /** Whether it is the first of its change's rows. */
  readonly isHead: boolean;
  readonly isNote: boolean;
  readonly losesUndecided: boolean;
  /** `focus` is the entry that the keys act on. `card` is one that accepting the card would take. */
  readonly target: 'focus' | 'card' | undefined;
  /** Its buttons, while the pointer is over it. */
  readonly tools: ReactNode;
}

// Memoized, so that moving the focus renders only two entries.
export const EntryRow = memo(
  ({ row, change, state, isHead, isNote, losesUndecided, target, tools }: Props): ReactNode => {
    const tone = needsOwnDecision(change) ? `needs-look ${getFlagTone(change.flags[0])}-edge` : '';
    const joins = `${row.joinsAbove ? 'joins-above' : ''} ${row.joinsBelow ? 'joins-below' : ''}`;
    return (
      <div
        className={`entry ${state === 'waiting' ? tone : 'settled'} difference-${change.difference} ${joins}`}
        data-row={row.key}
        data-change={change.id}
        data-target={target}
        aria-current={target === 'focus' || undefined}
      >
        {tools}
        {state !== 'waiting' && !row.joinsAbove && (
          <span className="entry-state">
            {state === 'reject' ? <X /> : state !== 'gone' && <Check />}
            {describeState(state, isNote)}
          </span>
        )}
        {isHead && <EntryHead change={change} losesUndecided={losesUndecided} />}
        <EntryText row={row} change={change} />
      </div>
    );
  },
);
