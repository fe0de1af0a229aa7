// Sends the inbox's decisions and undos to the core, and shows the results.
import { assertDefined, toProblem, type Problem } from '../../shared/base/errors.ts';
import { pluralize } from '../../shared/base/text/format.ts';
import { findSuccessor } from '../../shared/review/inbox/successor.ts';
import { getProfile } from '../../shared/runtimes/runtimes.ts';
import type { Change } from '../../shared/sync/steward/change.ts';
import { callCommand, sendCommand } from '../api/client.ts';
import { dismissToast, toast, toastError, useApp } from './app.ts';
import { runMenuActionOnScreen } from './menu-actions.ts';
import { refreshProject, useProject } from './project.ts';
import {
  decisionQueue,
  getCurrentChanges,
  selectChange,
  setInboxView,
  useReview,
  type InboxView,
  type RefusedDecision,
} from './review.ts';
import { useRoute } from './route.ts';

export type InboxActionKind = 'accept' | 'edit' | 'reject' | 'both' | 'share';

export interface InboxAction {
  readonly action: InboxActionKind;
  /** The changes as they were on screen. The core uses their ids to check that they are still the same. */
  readonly changes: readonly Change[];
  readonly how: 'one' | 'bulk';
  /** The wording for an edit, or the reason for a rejection. */
  readonly text?: string | undefined;
}

export type DecideHandler = (decision: InboxAction) => void;

/** A key pressed this soon after new text appears was meant for the previous text. */
const REACTION_TIME_MS = 400;
let newTextShownAt = -Infinity;

/** This window's decisions that have not been undone, oldest first. `action` is set once the core has recorded it. */
let undoStack: { readonly root: string; readonly ids: readonly string[]; action?: string | undefined }[] = [];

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

function describeDecision({ action, changes }: InboxAction): string {
  const text = DONE_LABELS[action](pluralize(changes.length, 'change'));
  return action === 'reject' && changes.some(isGuarded)
    ? `${text} The runtime protects this file, so the text stays live until you deploy and the agent removes it.`
    : text;
}

async function sendDecision(root: string, { action, changes, how, text }: InboxAction): Promise<string | undefined> {
  const ids = changes.map(({ id }) => id);
  const reply = await (action === 'edit'
    ? sendCommand('review.edit', { root, id: assertDefined(ids[0]), text: text ?? '' })
    : sendCommand(`review.${action}`, { root, ids, read: how === 'one' ? ids : [], reason: text }));
  return reply.action;
}

/** Copies the text typed for a change to the change that replaced it. */
export function copyTypedText(from: Change, to: Change): void {
  useReview.setState(({ wordings, reasons }) => ({
    wordings: { ...wordings, [to.id]: wordings[from.id] },
    reasons: { ...reasons, [to.id]: reasons[from.id] },
  }));
}

/** If the change was outdated, the refusal switches to its new version. */
function buildRefusal(problem: Problem, view: RefusedDecision['view'], changes: readonly Change[]): RefusedDecision {
  const now = getCurrentChanges();
  const isWaiting = ({ id }: Change): boolean => now.some((change) => change.id === id);
  if (problem.kind !== 'outdated' || changes.every(isWaiting)) return { problem, view };
  const { selected, listed = [] } = view;
  const next = isWaiting(selected) ? undefined : findSuccessor(selected, listed, now);
  if (next) copyTypedText(selected, next);
  const [message, step] =
    changes.length > 1
      ? ['Some of these changes have changed since they were shown.', 'Decide on those that are left.']
      : next
        ? [`${selected.agent} has changed this text since it was shown.`, 'This is the new text.']
        : ['This change is no longer waiting.', 'Press J for the next change.'];
  return {
    problem: { kind: 'outdated', message, next: `Nothing was decided. ${step}` },
    view: next ? { ...view, selected: next, listed: now } : view,
  };
}

/** `from` is the view in which the decision was made. `next` is the change to show while it is recorded. */
export function submitDecision(
  root: string,
  decision: InboxAction,
  from: RefusedDecision['view'],
  next: InboxView['selected'],
): void {
  const isTooEarly = decision.action !== 'reject' && performance.now() - newTextShownAt < REACTION_TIME_MS;
  if (isTooEarly || useReview.getState().undoing > 0) return;
  const ids = new Set(decision.changes.map(({ id }) => id));
  const entry: (typeof undoStack)[number] = { root, ids: [...ids] };
  undoStack.push(entry);
  // The change leaves the list at once, so the user would take an older Undo button to be for this decision.
  if (useApp.getState().toast?.undo) dismissToast();
  setInboxView({ selected: next, listed: getCurrentChanges(), picked: undefined, typing: undefined });
  useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding, ...ids]) }));
  const { moves } = useReview.getState();

  void decisionQueue.run(async () => {
    let problem: Problem | undefined;
    try {
      const action = (entry.action = await sendDecision(root, decision));
      if (undoStack.at(-1) === entry)
        toast(describeDecision(decision), {
          undo: action === undefined ? undefined : () => undoDecision(root, action),
        });
    } catch (error) {
      undoStack = undoStack.filter((other) => other !== entry);
      problem = toProblem(error);
      if (useRoute.getState().screen !== 'inbox') toastError(error);
    }
    await refreshProject();
    useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding].filter((id) => !ids.has(id))) }));
    if (!problem || useRoute.getState().root !== root) return;

    const refusal = buildRefusal(problem, from, decision.changes);
    // If the user has moved on, only show the refusal. Going back would make their next key act on this change.
    if (useReview.getState().moves === moves) {
      setInboxView(refusal.view);
      if (refusal.view.selected.id !== from.selected.id) newTextShownAt = performance.now();
    }
    useReview.setState(({ refusals }) => ({ refusals: [...refusals, refusal] }));
  });
}

/** `getActionId` is called from the queue, when all earlier decisions have their ids. */
function undo(root: string, getActionId: () => string | undefined): Promise<void> {
  const countUndoing = (by: number): void => useReview.setState(({ undoing }) => ({ undoing: undoing + by }));
  countUndoing(1);
  return decisionQueue
    .run(async () => {
      const id = getActionId();
      if (id === undefined) return;
      const [before, ids] = [getCurrentChanges(), undoStack.find(({ action }) => action === id)?.ids];
      const { undone } = await callCommand('fleet.undo', { root, id });
      undoStack = undoStack.filter(({ action }) => action !== id);
      await refreshProject();
      const earlierIds = new Set(before.map((change) => change.id));
      const returned = getCurrentChanges().filter((change) => !earlierIds.has(change.id));
      const restored = returned.find((change) => ids?.includes(change.id)) ?? returned[0];
      // Selecting closes an open text box, and the rest of the typing would then trigger shortcuts.
      if (restored && !useReview.getState().typing) selectChange(restored);
      toast(`Undone: ${undone}.`);
    })
    .catch(toastError)
    .finally(() => countUndoing(-1));
}

export const undoDecision = (root: string, action: string): Promise<void> => undo(root, () => action);

/** Undoes this window's last decision. If there is none, opens the list of all decisions to choose from. */
export async function undoLastDecision(root: string): Promise<void> {
  const last = undoStack.findLast((entry) => entry.root === root);
  if (!last) return runMenuActionOnScreen('inbox', 'decided');
  undoStack = undoStack.filter((entry) => entry !== last);
  await undo(root, () => last.action);
}
