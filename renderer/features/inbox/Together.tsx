import type { ReactNode } from 'react';
import { number } from '../../../shared/base/text/wording.ts';
import { isUrgent } from '../../../shared/review/inbox/appraise.ts';
import { isIn, type Scope } from '../../../shared/review/inbox/bulk.ts';
import type { Appraised } from '../../../shared/sync/steward/change.ts';
import { FLAG_WORDS } from '../../../shared/sync/steward/flag.ts';
import { changeView, togglePicked } from '../../state/review.ts';
import { Choices, type Choice } from './Choices.tsx';

/** The ways to pick a change together with others like it. Each keeps its key, whether or not the rest are on offer. */
export function Together({ change, changes }: { change: Appraised; changes: readonly Appraised[] }): ReactNode {
  const { agent, path, block, flags } = change;
  const [flag] = flags;
  function choice(key: string, label: string, title: string, scope: Scope, among = changes): Choice | false {
    const ids = new Set(among.filter((other) => isIn(other, scope)).map(({ id }) => id));
    return (
      ids.size > 1 && {
        key,
        label: `${label} (${number(ids.size)})`,
        run: () => changeView({ picked: { ids, title, scope } }),
      }
    );
  }
  const routine = changes.filter((other) => !isUrgent(other));
  return (
    <section className="cluster together" aria-label="Decide together">
      <span className="muted">Decide together:</span>
      <Choices
        look="quiet"
        choices={[
          block !== undefined && choice('1', 'This block', block.title, { block: block.id }),
          choice('2', 'This file', `${agent} / ${path}`, { agent, file: path }),
          choice('3', 'This agent', agent, { agent }),
          flag
            ? choice('4', FLAG_WORDS[flag].label, FLAG_WORDS[flag].label, { flag })
            : !isUrgent(change) && choice('4', 'All routine', 'Routine', {}, routine),
          { key: 'x', label: 'Pick', title: 'Pick changes one by one', run: () => togglePicked(change) },
        ]}
      />
    </section>
  );
}
