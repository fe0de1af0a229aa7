import { Check } from 'lucide-react';
import { Fragment, memo, type ReactNode } from 'react';
import { isUrgent } from '../../../shared/review/inbox/annotate.ts';
import { summarizeChange, type AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { selectChange, togglePicked, useReview } from '../../state/review.ts';
import { Badge } from '../../ui/Badge.tsx';
import { RowButton } from '../../ui/Button.tsx';
import { VisibleText } from '../../ui/Excerpt.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { FlagBadge } from './Flags.tsx';

const INITIAL_ROWS = 100;

const getGroupLabel = (change: AnnotatedChange): string => (isUrgent(change) ? 'Review first' : 'Routine');

const getRowSummary = (change: AnnotatedChange): string =>
  change.evidence.find(({ flag }) => flag === 'wipe')?.reason ?? summarizeChange(change);

const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

interface RowProps {
  readonly change: AnnotatedChange;
  readonly isCurrent: boolean;
  readonly isPicked: boolean;
}

// Memoized, so that moving the selection renders only two rows.
const Row = memo(({ change, isCurrent, isPicked }: RowProps): ReactNode => (
  <RowButton
    className={`change ${change.block && !isUrgent(change) ? 'in-block' : ''}`}
    ref={isCurrent ? keepInView : undefined}
    isCurrent={isCurrent}
    onClick={(event) => (event.ctrlKey || event.metaKey ? togglePicked(change) : selectChange(change))}
  >
    <span className="cluster">
      <span className="cluster place">
        {isPicked && <Check className="picked" role="img" aria-label="Selected" />}
        <LongName className="agent" name={change.agent} />
        <LongName className="muted" name={change.path} />
      </span>
      <FlagBadge flags={change.flags} />
      {change.shared && change.flags.length === 0 && <Badge tone="grey">Shared</Badge>}
      {change.held && <Badge tone="grey">{change.heldBecause === 'dispute' ? 'Disputed' : 'Held'}</Badge>}
    </span>
    <span className="clipped">
      <VisibleText text={getRowSummary(change)} />
    </span>
  </RowButton>
));

interface Props {
  readonly changes: readonly AnnotatedChange[];
  readonly current: AnnotatedChange | undefined;
  /** Shown below the list. */
  readonly children: ReactNode;
}

export function ChangeList({ changes, current, children }: Props): ReactNode {
  const picked = useReview((state) => state.picked?.ids);
  const [shown, more] = useShowMore(changes, INITIAL_ROWS, current && changes.indexOf(current));
  return (
    <nav className="changes" aria-label="Changes">
      {shown.map((change, index) => {
        const above = shown[index - 1];
        return (
          <Fragment key={change.id}>
            {(!above || getGroupLabel(above) !== getGroupLabel(change)) && (
              <h2 className="label">{getGroupLabel(change)}</h2>
            )}
            {change.block && !isUrgent(change) && (change.block.id !== above?.block?.id || isUrgent(above)) && (
              <p className="muted clipped block-title">{change.block.title}</p>
            )}
            <Row change={change} isCurrent={change === current} isPicked={picked?.has(change.id) ?? false} />
          </Fragment>
        );
      })}
      {more}
      {children}
    </nav>
  );
}
