import { Check, FileText, Flag, NotebookText, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { CARD_SECTION_LABELS, needsOwnDecision } from '../../../shared/review/inbox/cards.ts';
import { CHANGE_FLAGS } from '../../../shared/sync/steward/flag.ts';
import type { ListedCard } from '../../state/card-list.ts';
import { openDigest, useReview } from '../../state/review.ts';
import { Badge } from '../../ui/Badge.tsx';
import { RowButton } from '../../ui/Button.tsx';
import { LongName } from '../../ui/LongName.tsx';
import { useShowMore } from '../../ui/use-show-more.tsx';
import { getFlagTone } from './EntryHead.tsx';
import { countNotes, type Digest } from './use-digests.ts';

const INITIAL_ROWS = 100;

const keepInView = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'nearest' });

function CardIcon({ card: { isDone, changes } }: { card: ListedCard }): ReactNode {
  if (isDone) return <Check className="green" role="img" aria-label="Done" />;
  if (changes.some(({ shared }) => shared)) return <Users className="muted" role="img" aria-label="Shared" />;
  return <FileText className="muted" />;
}

function Counts({ card: { changes } }: { card: ListedCard }): ReactNode {
  const own = changes.filter(needsOwnDecision);
  const worstFlag = CHANGE_FLAGS.find((flag) => own.some(({ flags }) => flags.includes(flag)));
  return (
    <>
      {own.length > 0 && (
        <Badge tone={getFlagTone(worstFlag)} icon={Flag} title={`${formatNumber(own.length)} flagged, pinned or held`}>
          {formatNumber(own.length)}
        </Badge>
      )}
      {own.length < changes.length && (
        <span className="muted count" title={pluralize(changes.length, 'change')}>
          {formatNumber(changes.length)}
        </span>
      )}
    </>
  );
}

interface Props {
  readonly cards: readonly ListedCard[];
  readonly digests: readonly Digest[];
  readonly onOpen: (card: ListedCard) => void;
  /** Shown below the tree. */
  readonly children: ReactNode;
}

export function CardTree({ cards, digests, onOpen, children }: Props): ReactNode {
  const openKey = useReview((state) => state.card?.key);
  const openAgent = useReview((state) => state.digest);
  const [shown, more] = useShowMore(
    cards,
    INITIAL_ROWS,
    cards.findIndex(({ key }) => key === openKey),
  );

  const renderCard = (card: ListedCard): ReactNode => (
    <li key={card.key}>
      <RowButton
        className={card.isDone ? 'done' : ''}
        ref={card.key === openKey ? keepInView : undefined}
        isCurrent={card.key === openKey}
        onClick={() => onOpen(card)}
      >
        <CardIcon card={card} />
        <span className="grow">
          <LongName name={card.path} />
        </span>
        {!card.isDone && <Counts card={card} />}
      </RowButton>
    </li>
  );
  const renderAgent = ([agent, own]: [string, ListedCard[]]): ReactNode => {
    const all = cards.filter((card) => card.agent === agent && card.section === own[0]?.section);
    const doneCount = all.filter(({ isDone }) => isDone).length;
    return (
      <li key={agent}>
        <h3 className="cluster">
          <span className="grow">
            <LongName name={agent} />
          </span>
          <span className="muted count">
            {doneCount > 0
              ? `${formatNumber(doneCount)} of ${formatNumber(all.length)} done`
              : pluralize(all.length, 'file')}
          </span>
        </h3>
        <ul aria-label={agent}>{own.map(renderCard)}</ul>
      </li>
    );
  };

  return (
    <nav className="card-tree" aria-label="Cards">
      {[...groupBy(shown, ({ section }) => section)].map(([section, own]) => (
        <div key={section}>
          <h2 className="label">{CARD_SECTION_LABELS[section]}</h2>
          <ul>{[...groupBy(own, ({ agent }) => agent)].map(renderAgent)}</ul>
        </div>
      ))}
      {more}
      {digests.length > 0 && <h2 className="label">Notes, with nothing to decide</h2>}
      {digests.map((digest) => (
        <RowButton
          key={digest.agent}
          ref={digest.agent === openAgent ? keepInView : undefined}
          isCurrent={digest.agent === openAgent}
          onClick={() => openDigest(digest.agent)}
        >
          <NotebookText className="muted" />
          <span className="grow">
            <LongName name={digest.agent} />
          </span>
          <span className="muted count">{countNotes(digest)}</span>
        </RowButton>
      ))}
      {children}
    </nav>
  );
}
