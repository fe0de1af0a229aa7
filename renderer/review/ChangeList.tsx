import { Check } from 'lucide-react';
import { Fragment, useState, type ReactNode } from 'react';
import { isUrgent } from '../../shared/review/appraise.ts';
import { summaryOf, type Appraised } from '../../shared/review/change.ts';
import { Badge } from '../ui/Badge.tsx';
import { VisibleText } from '../ui/Excerpt.tsx';
import { FlagBadge } from './Flags.tsx';
import { togglePicked, useReview } from './store.ts';

const PAGE = 300;

const groupOf = (change: Appraised): string => (isUrgent(change) ? 'Look first' : 'Routine');

const lineFor = (change: Appraised): string =>
  change.evidence.find(({ flag }) => flag === 'wipe')?.reason ?? summaryOf(change);

const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

export function ChangeList({
  changes,
  current,
  onSelect,
  children,
}: {
  changes: readonly Appraised[];
  current: Appraised | undefined;
  onSelect: (change: Appraised) => void;
  /** What stands below the list. */
  children: ReactNode;
}): ReactNode {
  const [pages, setPages] = useState(1);
  const picked = useReview((state) => state.picked?.ids);
  const shown = changes.slice(0, Math.max(pages * PAGE, current ? changes.indexOf(current) + 10 : 0));
  return (
    <nav className="changes" aria-label="Changes">
      {shown.map((change, index) => {
        const above = shown[index - 1];
        return (
          <Fragment key={change.id}>
            {(!above || groupOf(above) !== groupOf(change)) && <h2 className="label">{groupOf(change)}</h2>}
            {change.block && !isUrgent(change) && (change.block.id !== above?.block?.id || isUrgent(above)) && (
              <p className="muted clipped block-title">{change.block.title}</p>
            )}
            <button
              type="button"
              className={`row change ${change.block && !isUrgent(change) ? 'in-block' : ''}`}
              ref={change === current ? keepInView : undefined}
              aria-current={change === current ? 'true' : undefined}
              onClick={(event) => (event.ctrlKey || event.metaKey ? togglePicked(change) : onSelect(change))}
            >
              <span className="cluster">
                {picked?.has(change.id) && <Check className="picked" aria-label="Picked" />}
                <strong>{change.agent}</strong>
                <span className="muted grow clipped">{change.path}</span>
                <FlagBadge flags={change.flags} />
                {change.shared && change.flags.length === 0 && <Badge tone="grey">Shared</Badge>}
                {change.held && <Badge tone="grey">Held</Badge>}
              </span>
              <span className="clipped">
                <VisibleText text={lineFor(change)} />
              </span>
            </button>
          </Fragment>
        );
      })}
      {changes.length > shown.length && (
        <button type="button" className="row link" onClick={() => setPages(pages * 3)}>
          Show more
        </button>
      )}
      {children}
    </nav>
  );
}
