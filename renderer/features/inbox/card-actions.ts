// What the keys do on a card, and on one of its entries.
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { stripLineMarker } from '../../../shared/base/text/markdown.ts';
import { needsOwnDecision } from '../../../shared/review/inbox/cards.ts';
import type { AnnotatedChange } from '../../../shared/sync/steward/change.ts';
import { startConstraintFromText } from '../../state/constraints.ts';
import { isKeyTooSoon, submitDecision } from '../../state/decisions.ts';
import { findFirstFocus, setInboxView, type CardView, type InboxActionKind } from '../../state/review.ts';
import type { KeyedAction } from './ActionButtons.tsx';
import type { CardRow } from './card-rows.ts';
import { canEdit, getChangeActions } from './change-actions.ts';
import type { CardReader } from './use-card-reader.ts';

const MAX_CONSTRAINT_LINES = 10;

export class CardActions {
  readonly #root: string;
  readonly #view: CardView;
  readonly #reader: CardReader;
  /** The waiting changes that can be accepted together. */
  readonly routine: readonly AnnotatedChange[];
  /** Those of them that accepting the card takes now. */
  readonly shown: readonly AnnotatedChange[];

  constructor(root: string, view: CardView, reader: CardReader) {
    [this.#root, this.#view, this.#reader] = [root, view, reader];
    this.routine = reader.entries.waiting.filter((change) => !needsOwnDecision(change));
    this.shown = this.routine.filter((change) => this.#isFoldedAway(change) || reader.isRead(change));
  }

  /** A collapsed change that the user has opened must be on screen like any other, since they want to read it. */
  #isFoldedAway(change: AnnotatedChange): boolean {
    return change.collapsed && this.#reader.getRows(change.id).length === 0;
  }

  #describeShown(): string {
    const folded = this.shown.filter((change) => this.#isFoldedAway(change)).length;
    const read = `${formatNumber(this.shown.length - folded)} shown`;
    const collapsed = `${formatNumber(folded)} collapsed`;
    if (folded > 0 && folded < this.shown.length) return `${read} and ${collapsed}`;
    return `${folded > 0 ? collapsed : read}, and show the rest`;
  }

  /** After a decision on the focused entry comes the entry below it. */
  #findNextFocus(decided: readonly AnnotatedChange[], rest: readonly AnnotatedChange[]): string | undefined {
    const { focus } = this.#view;
    if (decided.length !== 1 || decided[0]?.id !== focus)
      return rest.some(({ id }) => id === focus) ? focus : findFirstFocus(rest);
    const { entries, getRows } = this.#reader;
    const below = entries.waiting.slice(entries.waiting.findIndex(({ id }) => id === focus) + 1);
    return below.find(({ id }) => getRows(id).length > 0)?.id ?? findFirstFocus(rest);
  }

  decide(action: InboxActionKind, changes: readonly AnnotatedChange[], text?: string): void {
    const decided = new Set(changes);
    const rest = this.#reader.entries.waiting.filter((change) => !decided.has(change));
    const read = changes.filter(this.#reader.isRead).map(({ id }) => id);
    const next = rest.length > 0 ? { focus: this.#findNextFocus(changes, rest) } : undefined;
    submitDecision(this.#root, { action, changes, read, text }, this.#view, next);
  }

  #bringUp(row: CardRow): void {
    if (row.kind === 'fold') this.#reader.openFold(row);
    else this.#reader.scrollTo(row, 'unread');
  }

  #showUnread(row: CardRow): void {
    if (isKeyTooSoon([])) return;
    this.#bringUp(row);
    setInboxView({}, 'app');
  }

  /** Takes what has been on screen, and brings up what has not. */
  #getAcceptShown(): KeyedAction | false {
    const { shown, routine } = this;
    const taken = new Set(shown);
    const left = routine.find((change) => !taken.has(change));
    const [unread] = left ? this.#reader.listUnreadRows(left) : [];
    if (shown.length === 0)
      return unread !== undefined && { key: 'a', label: 'Show the rest', run: () => this.#showUnread(unread) };
    const isAll = shown.length === this.#reader.entries.waiting.length;
    return {
      key: 'a',
      label: unread
        ? `Accept ${this.#describeShown()}`
        : isAll
          ? 'Accept the card'
          : `Accept ${pluralize(shown.length, 'change')}`,
      run: () => {
        if (isKeyTooSoon(shown)) return;
        this.decide('accept', shown);
        if (unread) this.#bringUp(unread);
      },
    };
  }

  #getAcceptUnread(label: string, changes: readonly AnnotatedChange[]): KeyedAction {
    const title = 'What has not been on screen is recorded as accepted in bulk';
    return { key: 'shift+a', label, title, run: () => this.decide('accept', changes) };
  }

  #editEntryInView(): void {
    const { entries, getRows, findChangeInView } = this.#reader;
    const editable = entries.waiting.filter((change) => canEdit(change) && getRows(change.id).length > 0);
    const inViewId = findChangeInView();
    const change = editable.find(({ id }) => id === inViewId) ?? editable[0];
    if (change) setInboxView({ focus: change.id, typing: 'wording' });
  }

  listForCard(): (KeyedAction | false)[] {
    const { waiting } = this.#reader.entries;
    const [first] = waiting;
    if (!first) return [];
    const count = formatNumber(this.routine.length);
    const all = this.#getAcceptUnread(
      `Accept ${this.routine.length === waiting.length ? 'all ' : ''}${count} in bulk`,
      this.routine,
    );
    return [
      this.#getAcceptShown() || {
        key: 'a',
        label: 'Go to the first',
        run: () => setInboxView({ focus: first.id }, 'app'),
      },
      this.routine.length > 0 && { ...all, isHidden: this.shown.length === this.routine.length },
      {
        key: 'r',
        label:
          waiting.length < this.#view.card.changes.length
            ? `Reject the ${formatNumber(waiting.length)} left`
            : 'Reject the card',
        run: () => this.decide('reject', waiting),
      },
      { key: 'w', label: 'Reject, and say why', run: () => setInboxView({ typing: 'reason' }) },
      // Without this, the text that is typed after E would trigger shortcuts.
      { key: 'e', label: 'Edit', isHidden: true, run: () => this.#editEntryInView() },
    ];
  }

  /** A choice that takes the agent's text first shows whatever part of that text has not been on screen. */
  listForEntry(change: AnnotatedChange): (KeyedAction | false)[] {
    const unread = this.#reader.listUnreadRows(change);
    const unreadAddition = unread.find(({ lines }) => lines.some(({ mark }) => mark === 'added'));
    const blockers: Partial<Record<string, CardRow>> = { a: unread[0], b: unreadAddition, s: unreadAddition };
    const choices = getChangeActions(
      change,
      this.#view.card.isLog,
      (action) => this.decide(action, [change]),
      (typing) => setInboxView({ focus: change.id, typing }),
    );
    const accept = choices.find((choice) => choice && choice.key === 'a');
    const isAlone = needsOwnDecision(change) || this.routine.length === 1;
    return [
      ...choices.map((choice) => {
        const row = choice && blockers[choice.key];
        if (!choice || !row) return choice;
        const label = choice.key === 'a' ? 'Show the rest' : choice.label;
        return { ...choice, label, title: 'Shows the rest of this change first', run: () => this.#showUnread(row) };
      }),
      accept
        ? isAlone
          ? {
              ...this.#getAcceptUnread(`${this.#view.card.isLog ? 'Keep' : 'Accept'} it unread`, [change]),
              isHidden: unread.length === 0,
            }
          : this.#getAcceptUnread(`Accept the card`, this.routine)
        : false,
    ];
  }

  getStartConstraint({ added, removed }: AnnotatedChange): KeyedAction | false {
    const lines = (added.length > 0 ? added : removed).slice(0, MAX_CONSTRAINT_LINES);
    const words = lines.map(stripLineMarker).join(' ').trim();
    return (
      words !== '' && { key: 'c', label: 'Make it a constraint', run: () => startConstraintFromText(this.#root, words) }
    );
  }
}
