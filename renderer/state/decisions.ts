// Sends the inbox's decisions and undos to the core, and shows the results.
import { assertDefined, toProblem, type Problem } from '../../shared/base/errors.ts';
import { pluralize } from '../../shared/base/text/format.ts';
import { needsOwnDecision } from '../../shared/review/inbox/cards.ts';
import { findSuccessor } from '../../shared/review/inbox/successor.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import type { AnnotatedChange, Change } from '../../shared/sync/steward/change.ts';
import { callCommand, sendCommand } from '../api/client.ts';
import { dismissToast, toast, toastError, undoFromToast, useApp } from './app.ts';
import { listCards, listFollowingCards } from './card-list.ts';
import { isSoonAfterMove } from './key-guard.ts';
import { runMenuActionOnScreen } from './menu-actions.ts';
import { refreshProject, useProject } from './project.ts';
import {
  decisionQueue,
  findFirstFocus,
  getOpeningView,
  getWaitingCards,
  setInboxView,
  useReview,
  type CardView,
  type InboxActionKind,
  type InboxView,
  type RefusedDecision,
} from './review.ts';
import { useRoute } from './route.ts';

export interface InboxAction {
  readonly action: InboxActionKind;
  /** The changes as they were on screen. The core uses their ids to check that they are still the same. */
  readonly changes: readonly AnnotatedChange[];
  /** The ids of those that have been on screen whole. The others are recorded as taken in bulk. */
  readonly read: readonly string[];
  /** The wording for an edit, or the reason for a rejection. */
  readonly text?: string | undefined;
}

/** This window's decisions that have not been undone, oldest first. `action` is set once the core has recorded it. */
let undoStack: { readonly root: string; action?: string | undefined }[] = [];

/** The toast that offers to undo the last decision. */
let decisionToastId: number | undefined;

/** The decisions that the core has not answered yet, and the changes of those answered since the fleet was read. */
let queuedCount = 0;
const answeredIds = new Set<string>();

const DONE_LABELS: Record<InboxActionKind, (changes: string) => string> = {
  accept: (changes) => `Accepted ${changes}.`,
  edit: () => 'Accepted as you edited it.',
  reject: (changes) => `Rejected ${changes}.`,
  both: () => 'Kept both.',
  share: () => 'Moved into shared memory.',
};

function isGuarded({ agent, path, held }: Change): boolean {
  const member = useProject.getState().project?.members.find(({ name }) => name === agent);
  return !held && member !== undefined && getProfile(member.bootInput.runtime).guarded.includes(path);
}

function describeDecision({ action, changes }: InboxAction, { card }: CardView): string {
  if (card.isLog && (action === 'accept' || action === 'edit')) return 'Recorded in the note.';
  const text = DONE_LABELS[action](pluralize(changes.length, 'change'));
  return action === 'reject' && changes.some(isGuarded)
    ? `${text} The runtime protects this file, so the text stays live until you deploy and the agent removes it.`
    : text;
}

async function sendDecision(root: string, { action, changes, read, text }: InboxAction): Promise<string | undefined> {
  const ids = changes.map(({ id }) => id);
  const reply = await (action === 'edit'
    ? sendCommand('review.edit', { root, id: assertDefined(ids[0]), text: text ?? '', read: [...read] })
    : sendCommand(`review.${action}`, { root, ids, read: [...read], reason: text }));
  return reply.action;
}

/** The card as it is now. The focus and the typed text move to the change that has replaced the focused one. */
export function getUpdatedView({ card, focus, typing }: CardView): CardView | undefined {
  const now = getWaitingCards().find(({ key }) => key === card.key);
  if (!now) return undefined;
  const old = card.changes.find(({ id }) => id === focus);
  useReview.setState(({ reasons }) => ({ reasons: { ...reasons, [now.id]: reasons[card.id] } }));
  if (!old) return { ...getOpeningView(now), card: now, focus: undefined, typing };
  const next = now.changes.find(({ id }) => id === focus) ?? findSuccessor(old, card.changes, now.changes);
  if (!next) return { ...getOpeningView(now), card: now };
  useReview.setState(({ wordings, reasons }) => ({
    wordings: { ...wordings, [next.id]: wordings[old.id] },
    reasons: { ...reasons, [next.id]: reasons[old.id] },
  }));
  return { ...getOpeningView(now), card: now, focus: next.id, typing };
}

/** If a change was outdated, the refusal switches to the card's new text. */
function buildRefusal(problem: Problem, view: CardView, changes: readonly Change[]): RefusedDecision {
  const waitingIds = new Set(getWaitingCards().flatMap((card) => card.changes.map(({ id }) => id)));
  if (problem.kind !== 'outdated' || changes.every(({ id }) => waitingIds.has(id))) return { problem, view };
  const updated = getUpdatedView(view);
  const [message, step] = updated
    ? [`${view.card.agent} has changed this text since it was shown.`, 'This is the new text.']
    : ['This card is no longer waiting.', 'Press J for the next one.'];
  return { problem: { kind: 'outdated', message, next: `Nothing was decided. ${step}` }, view: updated ?? view };
}

/** Whether to ignore a key that would decide `changes`. */
export const isKeyTooSoon = (changes: readonly AnnotatedChange[]): boolean =>
  isSoonAfterMove(changes.some(needsOwnDecision)) || useReview.getState().undoing > 0;

/** Shows the decision as made, and moves to `next` on the same card, or else to the next card. */
function showAsDecided({ action, changes }: InboxAction, { card }: CardView, next: InboxView | undefined): void {
  const { deciding, outcomes, listed, agent } = useReview.getState();
  const ids = changes.map(({ id }) => id);
  // The card is listed as it was shown, so that it can be opened again with all its decisions.
  const before = listCards(getWaitingCards(), listed, outcomes).map((each) =>
    each.key === card.key ? { ...each, changes: card.changes } : each,
  );
  const after = new Map([...outcomes, ...ids.map((id) => [id, action] as const)]);
  useReview.setState({ deciding: new Set([...deciding, ...ids]), outcomes: after, listed: before });
  const following = listFollowingCards(listCards(getWaitingCards(), before, after), card.key);
  const nextCard = following.find((each) => !agent || each.agent === agent);
  setInboxView(next ? { ...next, typing: undefined } : getOpeningView(nextCard), 'app');
}

function forgetOutcomes(ids: readonly string[]): void {
  const outcomes = new Map(useReview.getState().outcomes);
  for (const id of ids) outcomes.delete(id);
  useReview.setState({ outcomes });
}

/** `from` is the view in which the decision was made. `next` is left out if the card is done. */
export function submitDecision(root: string, decision: InboxAction, from: CardView, next?: InboxView): void {
  if (isKeyTooSoon(decision.changes)) return;
  const ids = new Set(decision.changes.map(({ id }) => id));
  const entry: (typeof undoStack)[number] = { root };
  undoStack.push(entry);
  // The change is shown as decided at once, so the user would take an older Undo button to be for this decision.
  if (useApp.getState().toast?.undo) dismissToast();
  showAsDecided(decision, from, next);
  const { moves } = useReview.getState();
  queuedCount++;

  void decisionQueue.run(async () => {
    let problem: Problem | undefined;
    try {
      const action = (entry.action = await sendDecision(root, decision));
      if (undoStack.at(-1) === entry) {
        toast(describeDecision(decision, from), {
          undo: action === undefined ? undefined : () => undoDecision(root, action),
        });
        decisionToastId = useApp.getState().toast?.id;
      }
    } catch (error) {
      undoStack = undoStack.filter((other) => other !== entry);
      problem = toProblem(error);
      if (useRoute.getState().screen !== 'inbox') toastError(error);
    }
    for (const id of ids) answeredIds.add(id);
    // Reading the fleet takes as long as a decision, so a run of decisions reads it only after the last one.
    if (--queuedCount > 0 && !problem) return;
    await refreshProject();
    useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding].filter((id) => !answeredIds.has(id))) }));
    answeredIds.clear();
    if (!problem || useRoute.getState().root !== root) return;

    forgetOutcomes([...ids]);
    const refusal = buildRefusal(problem, from, decision.changes);
    // If the user has moved on, only show the refusal. Going back would make their next key act on this card.
    if (useReview.getState().moves === moves) setInboxView(refusal.view, 'app');
    useReview.setState(({ refusals }) => ({ refusals: [...refusals, refusal] }));
  });
}

/** Goes to the changes that an undo has brought back. The open card stays as it is, if it has them all. */
function showReturnedChanges(isReturned: (change: Change) => boolean): void {
  const { card: open, typing } = useReview.getState();
  const card = getWaitingCards().find(({ changes }) => changes.some(isReturned));
  // Moving closes an open text box, and the rest of the typing would then trigger shortcuts.
  if (!card || typing) return;
  const [returned, shownIds] = [card.changes.filter(isReturned), new Set(open?.changes.map(({ id }) => id))];
  const shown = returned.every(({ id }) => shownIds.has(id)) ? open : card;
  setInboxView({ ...getOpeningView(shown), focus: findFirstFocus(returned) }, 'app');
}

/** `getActionId` is called from the queue, when all earlier decisions have their ids. */
function undo(root: string, getActionId: () => string | undefined): Promise<void> {
  const countUndoing = (by: number): void => useReview.setState(({ undoing }) => ({ undoing: undoing + by }));
  const listWaitingIds = (): string[] => getWaitingCards().flatMap(({ changes }) => changes.map(({ id }) => id));
  countUndoing(1);
  return decisionQueue
    .run(async () => {
      const id = getActionId();
      if (id === undefined) return;
      const earlierIds = new Set(listWaitingIds());
      const { undone } = await callCommand('fleet.undo', { root, id });
      undoStack = undoStack.filter(({ action }) => action !== id);
      await refreshProject();
      const returnedIds = new Set(listWaitingIds().filter((each) => !earlierIds.has(each)));
      forgetOutcomes([...returnedIds]);
      showReturnedChanges((change) => returnedIds.has(change.id));
      toast(`Undone: ${undone}.`);
    })
    .catch(toastError)
    .finally(() => countUndoing(-1));
}

export const undoDecision = (root: string, action: string): Promise<void> => undo(root, () => action);

/** Undoes what the toast offers to undo, or else this window's last decision. With neither, it lists all decisions. */
export async function undoLastDecision(root: string): Promise<void> {
  const { toast: shown } = useApp.getState();
  if (shown?.undo && shown.id !== decisionToastId) return undoFromToast();
  const last = undoStack.findLast((entry) => entry.root === root);
  if (!last) return runMenuActionOnScreen('inbox', 'decided');
  undoStack = undoStack.filter((entry) => entry !== last);
  await undo(root, () => last.action);
}
