import type { ReactNode } from 'react';
import { useReview } from '../../state/review.ts';
import { Button } from '../../ui/Button.tsx';

const focusInput = (input: HTMLInputElement | null): void => input?.focus();

interface Props {
  /** The reason is stored under this id of a change or a card, so that it is not lost if the decision is refused. */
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
      className="cluster choices"
      onSubmit={(event) => {
        event.preventDefault();
        onReject(reason);
      }}
    >
      <input
        ref={focusInput}
        className="input grow"
        aria-label="Reason"
        placeholder="Why should the agent not write this again?"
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
