import type { ReactNode } from 'react';
import { useReview } from '../../state/review.ts';
import { Button } from '../../ui/Button.tsx';

const focusInput = (input: HTMLInputElement | null): void => input?.focus();

interface Props {
  /** The reason is stored under this change's id, so that it is not lost if the decision is refused. */
  readonly id: string;
  readonly onReject: (reason: string) => void;
  readonly onCancel: () => void;
}

export function ReasonBox({ id, onReject, onCancel }: Props): ReactNode {
  const reason = useReview((state) => state.reasons[id]) ?? '';
  const setReason = (typed: string): void =>
    useReview.setState(({ reasons }) => ({ reasons: { ...reasons, [id]: typed } }));
  return (
    <form
      className="cluster"
      onSubmit={(event) => {
        event.preventDefault();
        onReject(reason);
      }}
    >
      <input
        ref={focusInput}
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
