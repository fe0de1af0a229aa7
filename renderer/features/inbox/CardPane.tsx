import './card.css';
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type PointerEvent, type ReactNode } from 'react';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import type { FleetProject } from '../../state/project.ts';
import { setInboxView, type CardView, type InboxCard } from '../../state/review.ts';
import { LongName } from '../../ui/LongName.tsx';
import { ProblemNote } from '../../ui/Note.tsx';
import { TimeAgo } from '../../ui/time.tsx';
import { AdoptAll } from './AdoptAll.tsx';
import { BootCost, PushedOut } from './BootCost.tsx';
import { CardActions } from './card-actions.ts';
import type { CardRow } from './card-rows.ts';
import { CardFooter } from './CardFooter.tsx';
import { CardSummary } from './CardSummary.tsx';
import { CardText } from './CardText.tsx';
import { EditBox } from './EditBox.tsx';
import { EntryTools } from './EntryTools.tsx';
import { useCardDiff } from './use-card-diffs.ts';
import { useCardEntries, type CardEntries } from './use-card-entries.ts';
import { useCardReader } from './use-card-reader.ts';
import { useCurrentBoot } from './use-current-boot.ts';

function describeLiveState({ waiting, isOutdated }: CardEntries): string {
  if (isOutdated || waiting.length === 0) return 'as it was shown';
  // A dispute is shown before the winning decision has reached the agent.
  if (waiting.every(({ heldBecause }) => heldBecause === 'dispute')) return 'held, so not live after you deploy';
  if (waiting.every(({ held }) => held)) return 'held, so not live on this agent';
  return `already live on this agent${waiting.some(({ held }) => held) ? ', except what is held' : ''}`;
}

const findEntry = ({ target }: PointerEvent): DOMStringMap | undefined =>
  target instanceof Element ? target.closest<HTMLElement>('[data-change]')?.dataset : undefined;

interface Props {
  readonly fleet: FleetProject;
  readonly view: CardView;
  /** The same file's changes that are waiting now. */
  readonly now: InboxCard | undefined;
  /** The end of the bar. */
  readonly children: ReactNode;
}

export function CardPane({ fleet, view, now, children }: Props): ReactNode {
  const { card, focus, typing } = view;
  const paneRef = useRef<HTMLElement>(null);
  const pushedOutRef = useRef<HTMLDivElement>(null);
  const diff = useCardDiff(card);
  const entries = useCardEntries(card, now);
  const current = useCurrentBoot(fleet, card, diff, entries);
  const reader = useCardReader(card, current, entries, paneRef);
  const cost = current?.cost;
  const actions = new CardActions(fleet.root, view, reader);
  const focused = entries.changes.find(({ id }) => id === focus);
  const [since] = card.changes.flatMap((change) => change.since ?? []).toSorted();
  const [hoveredRow, setHoveredRow] = useState<string>();

  const clickedId = useRef<string>(undefined);
  const showFocus = useEffectEvent(() => {
    const [head] = reader.getRows(focus ?? '');
    // An entry that was clicked must stay under the pointer.
    if (head && (focus !== clickedId.current || typing)) reader.scrollTo(head, 'start');
    clickedId.current = undefined;
  });
  useLayoutEffect(() => showFocus(), [focus, typing, reader.isLoaded, reader.showsWholeFile]);
  // Space and the page keys scroll the element that has the keyboard.
  useEffect(() => {
    if (!typing) paneRef.current?.focus({ preventScroll: true });
  }, [typing]);

  function focusEntry(event: PointerEvent): void {
    const id = findEntry(event)?.change;
    if (id === undefined || id === focus || (event.target instanceof Element && event.target.closest('button'))) return;
    clickedId.current = id;
    setInboxView({ focus: id, typing: undefined });
  }
  const renderTools = (change: AnnotatedChange, row: CardRow): ReactNode =>
    row.key === hoveredRow && !typing && entries.waiting.length > 1 && entries.states.get(change.id) === 'waiting' ? (
      <EntryTools choices={actions.listForEntry(change)} />
    ) : null;

  return (
    <div className="pane card-pane">
      <header className="bar card-bar">
        <LongName className="muted" name={`${card.agent} /`} />
        <h1>
          <LongName name={card.path} />
        </h1>
        <span className="muted grow clipped">
          {describeLiveState(entries)}
          {since && (
            <>
              {' · written '}
              <TimeAgo time={since} />
            </>
          )}
        </span>
        {children}
      </header>
      <CardSummary card={card} reader={reader}>
        {cost && (
          <BootCost path={card.path} cost={cost} onShowPushedOut={() => pushedOutRef.current?.scrollIntoView()} />
        )}
      </CardSummary>
      <section
        ref={paneRef}
        className="card-text"
        aria-label="The changes"
        aria-busy={!diff}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it must be possible to scroll it with keys
        tabIndex={0}
        onPointerUp={focusEntry}
        onPointerMove={(event) => event.pointerType === 'mouse' && setHoveredRow(findEntry(event)?.row)}
        onPointerLeave={() => setHoveredRow(undefined)}
      >
        {diff?.problem && <ProblemNote problem={diff.problem} />}
        {entries.waiting.some(({ kind }) => kind === 'create') && (
          <AdoptAll fleet={fleet} view={view} reader={reader} />
        )}
        <div className={`source diff ${reader.showsWholeFile ? 'whole-file' : ''}`}>
          <CardText
            reader={reader}
            isNote={card.isLog}
            focus={focus}
            taken={new Set(actions.shown.map(({ id }) => id))}
            renderTools={renderTools}
            editBox={
              typing === 'wording' &&
              focused && (
                <EditBox
                  fleet={fleet}
                  change={focused}
                  onAccept={(text) => actions.decide('edit', [focused], text)}
                  onCancel={() => setInboxView({ typing: undefined })}
                />
              )
            }
          />
        </div>
        <div ref={pushedOutRef}>{cost && <PushedOut lines={cost.pushedOut} />}</div>
      </section>
      <CardFooter view={view} reader={reader} actions={actions} focused={focused} />
    </div>
  );
}
