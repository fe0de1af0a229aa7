import { canKeepBoth } from '../../../shared/review/inbox/keep-both.ts';
import { canShare } from '../../../shared/review/inbox/share.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { InboxActionKind } from '../../state/decisions.ts';
import type { InboxView } from '../../state/review.ts';
import type { KeyedAction } from './ActionButtons.tsx';
import { hasTwoSides } from './ChangeText.tsx';

/** A, R and B always mean the agent's text, the steward's, and both. Their words and order follow the case. */
export function getChangeActions(
  change: AnnotatedChange,
  decide: (action: InboxActionKind) => void,
  type: (box: InboxView['typing']) => void,
): (KeyedAction | false)[] {
  // The core refuses to take a mask into the fleet.
  const isMasked = change.flags.includes('secret');
  const choice = (key: string, action: InboxActionKind, label: string, title?: string): KeyedAction | false =>
    (action === 'reject' || !isMasked) && { key, label, title, run: () => decide(action) };
  if (change.heldBecause === 'block') return [choice('r', 'reject', 'Dismiss')];
  const both = (label: string): KeyedAction | false => canKeepBoth(change) && choice('b', 'both', label);
  if (change.flags.includes('wipe') && change.held)
    return [
      choice('r', 'reject', 'Keep my text'),
      both('Keep mine, add the agent’s'),
      choice('a', 'accept', 'Accept the loss'),
    ];
  if (change.flags.includes('wipe')) {
    return [
      both('Restore the old text, keep the new'),
      choice('r', 'reject', canKeepBoth(change) ? 'Restore the old text only' : 'Restore the old text'),
      choice('a', 'accept', 'Accept the loss'),
    ];
  }
  const [accept, reject] = hasTwoSides(change) ? ['Keep the agent’s', 'Keep mine'] : ['Accept', 'Reject'];
  const [keep, take] =
    change.heldBecause === 'dispute'
      ? ['Keep what stands', 'Take the other decision']
      : change.heldBecause === 'clash'
        ? ['Dismiss', 'Accept']
        : [];
  return [
    // Where something already stands against the change, leaving it so comes first.
    ...(keep && take
      ? [choice('r', 'reject', keep), choice('a', 'accept', take)]
      : [choice('a', 'accept', accept), choice('r', 'reject', reject)]),
    both('Keep both'),
    (change.kind === 'edit' || change.kind === 'create') && {
      key: 'e',
      label: isMasked ? 'Edit the mask out' : 'Edit',
      run: () => type('wording'),
    },
    canShare(change) && choice('s', 'share', 'Share with all', 'Move it into memory/shared.md, which every agent gets'),
    { key: 'w', label: 'Reject, and say why', run: () => type('reason') },
  ];
}
