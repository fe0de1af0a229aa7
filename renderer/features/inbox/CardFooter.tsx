import type { ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { getUpdatedView } from '../../state/decisions.ts';
import { setInboxView, type CardView } from '../../state/review.ts';
import { Note } from '../../ui/Note.tsx';
import { ActionButtons } from './ActionButtons.tsx';
import type { CardActions } from './card-actions.ts';
import { describeState } from './EntryRow.tsx';
import { ReasonBox } from './ReasonBox.tsx';
import type { CardReader } from './use-card-reader.ts';
import { useKeys } from './use-keys.ts';

interface Props {
  readonly view: CardView;
  readonly reader: CardReader;
  readonly actions: CardActions;
  /** The change that has the focus. */
  readonly focused: AnnotatedChange | undefined;
}

const REASON_HINT = 'The agent reads your reason once, in a private session, after the next deployment.';

/** Says what the keys act on. */
function describeTarget({ view, reader: { entries }, actions, focused }: Props): [target: string, detail: string] {
  const { changes, waiting, states } = entries;
  if (focused) {
    const state = states.get(focused.id) ?? 'gone';
    const place = `Change ${formatNumber(changes.indexOf(focused) + 1)} of ${formatNumber(changes.length)}`;
    return [
      changes.length > 1 ? place : 'This change',
      state === 'waiting' ? '' : describeState(state, view.card.isLog),
    ];
  }
  if (waiting.length === 0) return ['This card', 'Nothing is left to decide'];
  const ownCount = waiting.length - actions.routine.length;
  const own = ownCount > 0 ? `. ${pluralize(ownCount, 'needs its', 'need their')} own decision` : '';
  return ['This card', `${pluralize(waiting.length, 'change')} left${own}`];
}

function OutdatedNote({ view, reader: { entries } }: Props): ReactNode {
  if (entries.isOutdated)
    return (
      <Note tone="amber" banner>
        {view.card.agent} has changed this file since it was shown.{' '}
        <ActionButtons
          choices={[
            { key: 'l', label: 'Show the new text', run: () => setInboxView(getUpdatedView(view) ?? {}, 'app') },
          ]}
        />
      </Note>
    );
  return (
    entries.waiting.length === 0 &&
    [...entries.states.values()].includes('gone') && (
      <Note tone="amber" banner>
        This card is no longer waiting. It was decided elsewhere, or the agent undid its changes.
      </Note>
    )
  );
}

export function CardFooter(props: Props): ReactNode {
  const { view, reader, actions, focused } = props;
  const { entries, getRows, findChangeInView } = reader;
  const { changes, waiting, states } = entries;
  const [target, detail] = describeTarget(props);

  function moveFocus(step: 1 | -1): void {
    const isStop = ({ id }: AnnotatedChange): boolean => states.get(id) === 'waiting' && getRows(id).length > 0;
    const inViewId = findChangeInView();
    const at = focused
      ? changes.indexOf(focused) + step
      : Math.max(
          0,
          changes.findIndex(({ id }) => id === inViewId),
        );
    const next = step > 0 ? changes.slice(at).find(isStop) : changes.slice(0, at + 1).findLast(isStop);
    if (next) setInboxView({ focus: next.id, typing: undefined });
  }
  useKeys({ n: () => moveFocus(1), p: () => moveFocus(-1) });

  const choices = focused ? (waiting.includes(focused) ? actions.listForEntry(focused) : []) : actions.listForCard();
  const canMove = changes.length > 1 && waiting.length > 0 && !view.typing;
  return (
    <footer className="card-footer">
      <OutdatedNote {...props} />
      <div className="cluster flex-wrap target">
        <p className="grow" role="status">
          <strong>{target}</strong> <span className="muted">{view.typing === 'reason' ? REASON_HINT : detail}</span>
        </p>
        <ActionButtons
          look="quiet"
          choices={[
            focused !== undefined && !view.typing && actions.getStartConstraint(focused),
            canMove &&
              focused !== undefined && {
                key: 'escape',
                label: 'Whole card',
                run: () => setInboxView({ focus: undefined }),
              },
            canMove && focused !== undefined && { key: 'arrowup', label: 'Previous', run: () => moveFocus(-1) },
            canMove && { key: 'arrowdown', label: focused ? 'Next change' : 'One by one', run: () => moveFocus(1) },
          ]}
        />
      </div>
      {view.typing === 'reason' ? (
        <ReasonBox
          id={focused?.id ?? view.card.id}
          onReject={(reason) =>
            actions.decide('reject', focused ? [focused] : waiting.length > 0 ? waiting : changes, reason)
          }
          onCancel={() => setInboxView({ typing: undefined })}
        />
      ) : (
        <div className="cluster flex-wrap choices">
          {!view.typing && <ActionButtons hasPrimary choices={choices} />}
        </div>
      )}
    </footer>
  );
}
