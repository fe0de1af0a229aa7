import type { ReactNode } from 'react';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { carryTyping } from '../../state/decisions.ts';
import { changeView, currentChanges } from '../../state/review.ts';
import { Note } from '../../ui/Note.tsx';

interface Props {
  readonly change: Appraised;
  readonly successor: Appraised | undefined;
}

/** For a change that has left the inbox while it was on screen. */
export function Outdated({ change, successor }: Props): ReactNode {
  if (!successor)
    return (
      <Note tone="amber">This change is no longer waiting. It was decided elsewhere, or the agent took it back.</Note>
    );
  function show(next: Appraised): void {
    carryTyping(change, next);
    changeView({ selected: next, listed: currentChanges() });
  }
  return (
    <Note tone="amber">
      {change.agent} has changed this text since it was shown.{' '}
      <button type="button" className="link" onClick={() => show(successor)}>
        Show the new text
      </button>
    </Note>
  );
}
