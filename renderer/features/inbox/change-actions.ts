import { canKeepBoth } from '../../../shared/review/inbox/keep-both.ts';
import { canShare } from '../../../shared/review/inbox/share.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { InboxActionKind, InboxView } from '../../state/review.ts';
import type { KeyedAction } from './ActionButtons.tsx';

/** Whether the change has two competing texts that the user must choose between. */
export const hasTwoSides = ({ held, heldBecause, added, removed, kind }: AnnotatedChange): boolean =>
  held && heldBecause !== 'block' && kind === 'edit' && added.length > 0 && removed.length > 0;

export const canEdit = ({ kind, movedTo, flags, heldBecause }: AnnotatedChange): boolean =>
  (kind === 'edit' || kind === 'create' || movedTo !== undefined) && !flags.includes('wipe') && heldBecause !== 'block';

/** The key A always keeps the agent's text, R the steward's, and B both. The labels and their order vary. */
export function getChangeActions(
  change: AnnotatedChange,
  isNote: boolean,
  decide: (action: InboxActionKind) => void,
  type: (box: InboxView['typing']) => void,
): (KeyedAction | false)[] {
  // The core refuses to store a masked secret in the fleet.
  const isMasked = change.flags.includes('secret');
  const choice = (key: string, action: InboxActionKind, label: string, title?: string): KeyedAction | false =>
    (action === 'reject' || !isMasked) && { key, label, title, run: () => decide(action) };
  if (change.heldBecause === 'block') return [choice('r', 'reject', 'Dismiss')];
  const both = (label: string): KeyedAction | false => canKeepBoth(change) && choice('b', 'both', label);
  const takeLoss = isNote ? 'Record the loss' : 'Accept the loss';
  const sayWhy: KeyedAction = { key: 'w', label: 'Reject, and say why', run: () => type('reason') };
  if (change.flags.includes('wipe') && change.held)
    return [
      choice('r', 'reject', 'Keep my text'),
      both('Keep mine, add the agent’s'),
      choice('a', 'accept', takeLoss),
      sayWhy,
    ];
  if (change.flags.includes('wipe')) {
    return [
      both('Restore the old text, keep the new'),
      choice('r', 'reject', canKeepBoth(change) ? 'Restore the old text only' : 'Restore the old text'),
      choice('a', 'accept', takeLoss),
      { ...sayWhy, label: 'Restore, and say why' },
    ];
  }
  const [accept, reject] = hasTwoSides(change)
    ? ['Keep the agent’s', 'Keep mine']
    : [isNote ? 'Keep as a note' : 'Accept', 'Reject'];
  return [
    // In a dispute or a name clash, the option that changes nothing comes first.
    ...(change.heldBecause === 'dispute'
      ? [choice('r', 'reject', 'Keep the current decision'), choice('a', 'accept', 'Use the other decision')]
      : change.heldBecause === 'clash'
        ? [choice('r', 'reject', 'Dismiss'), choice('a', 'accept', 'Accept')]
        : [choice('a', 'accept', accept), choice('r', 'reject', reject)]),
    both('Keep both'),
    canEdit(change) && {
      key: 'e',
      label: isMasked ? 'Edit out the masked secret' : 'Edit',
      run: () => type('wording'),
    },
    canShare(change) && choice('s', 'share', 'Share with all', 'Move it into memory/shared.md, which every agent gets'),
    sayWhy,
  ];
}
