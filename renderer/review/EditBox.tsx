import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { MODIFIER } from '../app/actions.ts';
import { Button } from '../ui/Button.tsx';
import { ProblemNote } from '../ui/Note.tsx';

function focusAtEnd(box: HTMLTextAreaElement | null): void {
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

export function EditBox({
  initial,
  onAccept,
  onCancel,
}: {
  initial: string;
  onAccept: (text: string) => Promise<void>;
  onCancel: () => void;
}): ReactNode {
  const [text, setText] = useState(initial);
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
