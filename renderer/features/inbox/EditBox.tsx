import { useEffect, useEffectEvent, useState, type KeyboardEvent, type ReactNode } from 'react';
import { mergeDraft } from '../../../shared/base/text/merge-draft.ts';
import type { Change } from '../../../shared/sync/steward/change.ts';
import { useCommand } from '../../api/hooks.ts';
import { MODIFIER_KEY } from '../../state/menu-actions.ts';
import type { FleetProject } from '../../state/project.ts';
import { useReview } from '../../state/review.ts';
import { Button } from '../../ui/Button.tsx';

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

interface Props {
  readonly fleet: FleetProject;
  readonly change: Change;
  readonly onAccept: (text: string) => void;
  readonly onCancel: () => void;
}

/** Opens before the passage has loaded. Otherwise the first letters typed would trigger shortcuts. */
export function EditBox({ fleet, change: { id, agent, added, removed }, onAccept, onCancel }: Props): ReactNode {
  const { result, problem } = useCommand('review.show', { root: fleet.root, agent, id }, fleet.revision);
  // The text that the edit replaces. It can include more than the change's own lines.
  const [passage, isLoading] = [result?.editable, !result && !problem];
  const wording = useReview((state) => state.wordings[id]);
  const ownLines = (added.length > 0 ? added : removed).join('\n');
  const start = passage?.replaceAll(/\r\n?/g, '\n') ?? ownLines;
  const text = wording?.isEarly ? mergeDraft(ownLines, wording.text, start).text() : (wording?.text ?? start);
  const isEarly = passage === undefined && wording?.isEarly !== false;
  const setText = (typed: string): void =>
    useReview.setState(({ wordings }) => ({ wordings: { ...wordings, [id]: { text: typed, isEarly } } }));

  const [isQueued, setIsQueued] = useState(false);
  const accept = (): void => (isLoading ? setIsQueued(true) : onAccept(text));
  const acceptQueued = useEffectEvent(() => onAccept(text));
  useEffect(() => {
    if (isQueued && !isLoading) acceptQueued();
  }, [isQueued, isLoading]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onCancel();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) accept();
  }

  return (
    <div className="stack rewording">
      <textarea
        ref={focusAtEnd}
        className="input edit-box"
        aria-label="Your wording"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="cluster">
        <Button look="primary" shortcut={`${MODIFIER_KEY} Enter`} busy={isQueued && isLoading} onClick={accept}>
          Use my wording
        </Button>
        <Button shortcut="Esc" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
