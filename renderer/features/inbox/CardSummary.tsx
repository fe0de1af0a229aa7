import { FoldVertical, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeCollapsed, describeSharing } from '../../../shared/review/inbox/card-text.ts';
import type { InboxCard } from '../../state/review.ts';
import { ActionButtons } from './ActionButtons.tsx';
import type { CardReader } from './use-card-reader.ts';

interface Props {
  readonly card: InboxCard;
  readonly reader: CardReader;
  /** The cost at boot. */
  readonly children: ReactNode;
}

/** What accepting the card does, beyond the lines on screen. It does not scroll away. */
export function CardSummary({ card, reader, children }: Props): ReactNode {
  const { entries, showsCollapsed, showsWholeFile, toggleCollapsed, toggleWholeFile } = reader;
  const collapsed = entries.changes.filter((change) => change.collapsed);
  return (
    <div className="card-summary">
      <div className="cluster">
        <section className="cluster grow boot-cost" aria-label="What it costs at boot">
          {children}
        </section>
        <ActionButtons
          look="quiet"
          choices={[{ key: 'f', label: showsWholeFile ? 'Only changes' : 'Whole file', run: toggleWholeFile }]}
        />
      </div>
      {card.changes.some(({ shared, heldBecause }) => shared && heldBecause !== 'block') && (
        <div className="cluster">
          <Users className="muted" />
          <p className="grow">{describeSharing(card)}</p>
        </div>
      )}
      {collapsed.length > 0 && (
        <div className="cluster">
          <FoldVertical className="muted" />
          <p className="grow">{describeCollapsed(collapsed)}</p>
          <ActionButtons
            look="quiet"
            choices={[{ key: 'o', label: showsCollapsed ? 'Collapse' : 'Open', run: toggleCollapsed }]}
          />
        </div>
      )}
    </div>
  );
}
