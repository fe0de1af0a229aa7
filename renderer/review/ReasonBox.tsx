import { useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';

const focus = (input: HTMLInputElement | null): void => input?.focus();

export function ReasonBox({
  onReject,
  onCancel,
}: {
  onReject: (reason: string) => void;
  onCancel: () => void;
}): ReactNode {
  const [reason, setReason] = useState('');
  return (
    <form
      className="cluster"
      onSubmit={(event) => {
        event.preventDefault();
        onReject(reason);
      }}
    >
      <input
        ref={focus}
        className="input grow"
        aria-label="Reason"
        placeholder="Why? You will see this if the text comes back."
        maxLength={1_000}
        value={reason}
        onChange={(event) => setReason(event.target.value)}
        onKeyDown={(event) => event.key === 'Escape' && onCancel()}
      />
      <Button type="submit" look="primary" shortcut="Enter">
        Reject
      </Button>
      <Button shortcut="Esc" onClick={onCancel}>
        Cancel
      </Button>
    </form>
  );
}
