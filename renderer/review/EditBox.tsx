import type { KeyboardEvent, ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { MODIFIER } from '../app/actions.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { useReview } from './store.ts';

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

interface Props {
  readonly id: string;
  readonly initial: string;
  readonly onAccept: (text: string) => Promise<void>;
  readonly onCancel: () => void;
}

export function EditBox({ id, initial, onAccept, onCancel }: Props): ReactNode {
  const text = useReview((state) => state.wordings[id]) ?? initial;
  const setText = (wording: string): void =>
    useReview.setState(({ wordings }) => ({ wordings: { ...wordings, [id]: wording } }));
  const { busy, problem, run } = useAction();
  const accept = (): void => run(() => onAccept(text));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape') onCancel();
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !busy) accept();
  }

  return (
    <div className="stack">
      <textarea
        ref={focusAtEnd}
        className="input edit-box"
        aria-label="Your wording"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {problem && <ProblemNote problem={problem} />}
      <div className="cluster">
        <Button look="primary" shortcut={`${MODIFIER} Enter`} busy={busy} onClick={accept}>
          Accept my wording
        </Button>
        <Button shortcut="Esc" onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
