import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/base/text/format.ts';
import { Button } from './Button.tsx';

/** The start of a long list, and a button that shows more. The item at index `mustShow` is always included. */
export function useShowMore<Item>(
  items: readonly Item[],
  first: number,
  mustShow = -1,
): [shown: readonly Item[], more: ReactNode] {
  const [asked, setAsked] = useState(first);
  const most = Math.max(asked, Math.ceil((mustShow + 2) / first) * first);
  const left = items.length - most;
  if (left <= 0) return [items, null];
  return [
    items.slice(0, most),
    <div key="more" className="show-more">
      <Button look="quiet" onClick={() => setAsked(most * 2)}>
        Show {left > most ? `${formatNumber(most)} more of ${formatNumber(left)}` : `${formatNumber(left)} more`}
      </Button>
    </div>,
  ];
}
