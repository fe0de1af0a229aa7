import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { isUrgent } from '../../../shared/review/inbox/annotate.ts';
import { matchesChangeFilter, type ChangeFilter } from '../../../shared/review/inbox/bulk.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { FLAG_LABELS } from '../../../shared/sync/steward/flag.ts';
import { setInboxView, togglePicked } from '../../state/review.ts';
import { ActionButtons, type KeyedAction } from './ActionButtons.tsx';

interface Props {
  readonly change: AnnotatedChange;
  readonly changes: readonly AnnotatedChange[];
}

/** Buttons that select a change together with similar ones. Each has a fixed key, even if others are hidden. */
export function SelectSimilar({ change, changes }: Props): ReactNode {
  const { agent, path, block, flags } = change;
  const [flag] = flags;
  const choice = (
    key: string,
    label: string,
    title: string,
    scope: ChangeFilter,
    pool = changes,
  ): KeyedAction | false => {
    const ids = new Set(pool.filter((other) => matchesChangeFilter(other, scope)).map(({ id }) => id));
    const run = (): void => setInboxView({ picked: { ids, title, scope } });
    return ids.size > 1 && { key, label: `${formatNumber(ids.size)} ${label}`, run };
  };
  const routine = changes.filter((other) => !isUrgent(other));
  return (
    <section className="cluster flex-wrap together" aria-label="Decide together">
      <span className="muted">Decide together:</span>
      <ActionButtons
        look="quiet"
        choices={[
          block !== undefined && choice('1', 'in this block', block.title, { block: block.id }),
          choice('2', 'in this file', `${agent} / ${path}`, { agent, file: path }),
          choice('3', 'from this agent', agent, { agent }),
          flag
            ? choice('4', `flagged “${FLAG_LABELS[flag].label}”`, FLAG_LABELS[flag].label, { flag })
            : !isUrgent(change) && choice('4', 'routine changes', 'Routine', {}, routine),
          { key: 'x', label: 'Select', title: 'Select changes one by one', run: () => togglePicked(change) },
        ]}
      />
    </section>
  );
}
