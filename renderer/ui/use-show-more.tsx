import { useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/base/text/format.ts';
import { Button } from './Button.tsx';

/** The start of a long list, and a button that shows more. The item at index `mustShow` is always included. */
export function useShowMore<Item>(
  items: readonly Item[],
  pageSize: number,
  mustShow = -1,
): [shown: readonly Item[], more: ReactNode] {
  const [minCount, setMinCount] = useState(pageSize);
  const count = Math.max(minCount, Math.ceil((mustShow + 2) / pageSize) * pageSize);
  const rest = items.length - count;
  if (rest <= 0) return [items, null];
  return [
    items.slice(0, count),
    <div key="more" className="show-more">
      <Button look="quiet" onClick={() => setMinCount(count * 2)}>
        Show {rest > count ? `${formatNumber(count)} more of ${formatNumber(rest)}` : `${formatNumber(rest)} more`}
      </Button>
    </div>,
  ];
}
