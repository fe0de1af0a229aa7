import type { ReactNode } from 'react';

/** A cure names its commands between backticks. */
export function NextStep({ text }: { text: string }): ReactNode {
  return (
    <p className="muted">{text.split('`').map((part, at) => (at % 2 === 1 ? <code key={at}>{part}</code> : part))}</p>
  );
}
