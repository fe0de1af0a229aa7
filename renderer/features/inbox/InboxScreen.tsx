import './inbox.css';
import { Inbox, ListChecks, LoaderCircle, Repeat } from 'lucide-react';
import { useEffect, useLayoutEffect, useMemo, useState, type ReactNode } from 'react';
import { formatNumber } from '../../../shared/base/text/format.ts';
import { openRulesDialog } from '../../dialogs/RulesDialog.tsx';
import { listCards, listFollowingCards, type ListedCard } from '../../state/card-list.ts';
import { undoLastDecision } from '../../state/decisions.ts';
import { useMenuAction } from '../../state/menu-actions.ts';
import type { FleetProject } from '../../state/project.ts';
import {
  endInboxVisit,
  filterInbox,
  forgetDoneCards,
  getOpeningView,
  openDigest,
  setInboxView,
  useReview,
  useWaitingCards,
  type RefusedDecision,
} from '../../state/review.ts';
import { pullFleet, useSync } from '../../state/sync.ts';
import { Button, IconButton, LinkButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { Select, toNameOptions } from '../../ui/Select.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { CardPane } from './CardPane.tsx';
import { CardTree } from './CardTree.tsx';
import { DigestPane } from './DigestPane.tsx';
import { EmptyInbox } from './EmptyInbox.tsx';
import { PastDecisionsDialog } from './PastDecisionsDialog.tsx';
import { RequestedEdits } from './RequestedEdits.tsx';
import { getCardVersion, usePrefetchedDiffs } from './use-card-diffs.ts';
import { useDigests } from './use-digests.ts';
import { useKeys } from './use-keys.ts';

const PREFETCHED_CARDS = 8;

function chooseAgent(agent: string): void {
  filterInbox(agent);
  // Otherwise the dropdown keeps the focus, and the inbox's shortcuts do not work.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function RefusalNote({ problem, view, isInView }: RefusedDecision & { isInView: boolean }): ReactNode {
  if (isInView) return <ProblemNote problem={problem} banner />;
  return (
    <Note tone="red" banner>
      <strong>
        Your decision on {view.card.agent} / {view.card.path} was refused.
      </strong>{' '}
      <LinkButton onClick={() => setInboxView(view)}>Go back to it</LinkButton>
    </Note>
  );
}

function openCard(card: ListedCard): void {
  setInboxView({ ...getOpeningView(card), ...(card.isDone && { focus: undefined }) });
}

export function InboxScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root, members } = fleet;
  const { card, focus, typing, digest, listed, outcomes, refusals, deciding, agent: chosen } = useReview();
  const [showsDecided, setShowsDecided] = useState(false);
  const [pullProblem] = useSync((state) => state.problems);
  const agent = members.some(({ name }) => name === chosen) ? chosen : '';
  const waiting = useWaitingCards(fleet);
  const cards = useMemo(
    () => listCards(waiting, listed, outcomes).filter((each) => !agent || each.agent === agent),
    [waiting, listed, outcomes, agent],
  );
  const following = useMemo(() => listFollowingCards(cards, card?.key), [cards, card]);
  const position = cards.findIndex(({ key }) => key === card?.key);

  const wanted = useMemo(() => {
    const near = [...following.slice(0, PREFETCHED_CARDS), cards[position + 1], cards[position - 1]];
    return [card, ...new Set(near.filter((each) => each?.key !== card?.key))].filter((each) => each !== undefined);
  }, [card, following, cards, position]);
  // Before the other requests, so that the first card does not wait for them.
  usePrefetchedDiffs(root, fleet.revision, wanted);
  const notes = useDigests(fleet);
  const digests = notes.digests.filter((each) => !agent || each.agent === agent);
  const openedDigest = digests.find((each) => each.agent === digest);

  // A card that leaves the inbox stays on screen until the user moves on, unless there is nothing to move on to.
  const [first] = following;
  const isAbandoned = card !== undefined && position < 0 && !first && !typing && refusals.length === 0;
  const needsCard = !card && !openedDigest && first !== undefined;
  useLayoutEffect(() => {
    if (needsCard || isAbandoned) setInboxView(getOpeningView(first), 'app');
  }, [needsCard, isAbandoned, first]);
  useEffect(() => void pullFleet(root), [root]);
  const deployments = members.map(({ delivery }) => delivery.deployment).join();
  useEffect(() => forgetDoneCards, [deployments]);
  useEffect(() => endInboxVisit, []);

  const stops = [...cards.map((each) => () => openCard(each)), ...digests.map((each) => () => openDigest(each.agent))];
  // With no card open, the user is at the end of the cards, just above the notes.
  const between = card && first ? cards.indexOf(first) : cards.length;
  const at = openedDigest ? cards.length + digests.indexOf(openedDigest) : position;
  const [goBack, goNext] = at < 0 ? [stops[between - 1], stops[between]] : [stops[at - 1], stops[at + 1]];
  const undo = (): void => void undoLastDecision(root);
  useMenuAction('decided', () => setShowsDecided(true));
  useKeys({ j: goNext, k: goBack, u: undo, d: () => setShowsDecided(true) });

  if (members.length === 0) return <NoAgents icon={Inbox} />;
  const navigation = (
    <>
      {position >= 0 && (
        <span className="muted">
          {formatNumber(position + 1)} of {formatNumber(cards.length)}
        </span>
      )}
      <Button look="quiet" shortcut="J" disabled={!goNext} onClick={goNext}>
        Next
      </Button>
      <Button look="quiet" shortcut="U" onClick={undo}>
        Undo
      </Button>
    </>
  );
  return (
    <>
      {pullProblem && <ProblemNote problem={pullProblem} banner />}
      {refusals.map((refusal, index) => (
        <RefusalNote key={index} {...refusal} isInView={refusal.view.card.key === card?.key} />
      ))}
      <div className="panes">
        <div className="pane list-pane inbox">
          <header className="bar">
            <h1 className="grow">Inbox</h1>
            {deciding.size > 0 && (
              <LoaderCircle className="spinning muted recording" role="img" aria-label="Recording your decisions" />
            )}
            <IconButton
              icon={ListChecks}
              label="What you decided"
              title="What you decided (D)"
              onClick={() => setShowsDecided(true)}
            />
            <IconButton icon={Repeat} label="Standing rules" onClick={openRulesDialog} />
            <Select
              label="Agent"
              value={agent}
              options={[['', 'All agents'], ...toNameOptions(members)]}
              onChange={chooseAgent}
            />
          </header>
          <CardTree cards={cards} digests={digests} onOpen={(each) => each.key !== card?.key && openCard(each)}>
            {notes.problem && <ProblemNote problem={notes.problem} />}
            <RequestedEdits members={members.filter(({ name }) => !agent || name === agent)} />
          </CardTree>
        </div>
        {card ? (
          <CardPane
            key={getCardVersion(card)}
            fleet={fleet}
            view={{ card, focus, typing, digest }}
            now={waiting.find(({ key }) => key === card.key)}
          >
            {navigation}
          </CardPane>
        ) : openedDigest ? (
          <DigestPane key={openedDigest.agent} fleet={fleet} digest={openedDigest}>
            {navigation}
          </DigestPane>
        ) : deciding.size > 0 ? (
          <EmptyState icon={Inbox} title="Recording your decisions…" />
        ) : (
          !needsCard && <EmptyInbox fleet={fleet} agent={agent} />
        )}
      </div>
      {showsDecided && <PastDecisionsDialog fleet={fleet} onClose={() => setShowsDecided(false)} />}
    </>
  );
}
