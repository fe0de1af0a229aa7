// Sends the inbox's decisions and undos to the core, and shows what became of them.
import { problemOf, sure, type Problem } from '../../shared/base/errors.ts';
import { count } from '../../shared/base/text/wording.ts';
import { successorOf } from '../../shared/review/inbox/successor.ts';
import { profileFor } from '../../shared/runtimes/runtimes.ts';
import type { Change } from '../../shared/sync/steward/change.ts';
import { call, send } from '../api/client.ts';
import { performOn } from './actions.ts';
import { dismissToast, toast, toastError, useApp } from './app.ts';
import { refresh, useProject } from './project.ts';
import { changeView, currentChanges, decisionTurns, select, useReview, type Refusal, type View } from './review.ts';
import { useRoute } from './route.ts';

export type Action = 'accept' | 'edit' | 'reject' | 'both' | 'share';

export interface Decision {
  readonly action: Action;
  /** As they were on screen. Their ids are the version that the core checks. */
  readonly changes: readonly Change[];
  readonly how: 'one' | 'bulk';
  /** The wording for an edit, or the reason for a rejection. */
  readonly text?: string | undefined;
}

export type Decide = (decision: Decision) => void;

/** A key that lands this soon after new text has appeared was meant for what was there before. */
const REACTION_MS = 400;
let newTextShownAt = -Infinity;

/** This window's decisions that have not been undone, oldest first. `action` is set once the core has recorded it. */
let made: { readonly root: string; readonly ids: readonly string[]; action?: string | undefined }[] = [];

const DONE: Record<Action, (changes: string) => string> = {
  accept: (changes) => `Accepted ${changes}.`,
  edit: () => 'Accepted as you edited it.',
  reject: (changes) => `Rejected ${changes}.`,
  both: () => 'Kept both.',
  share: () => 'Moved into shared memory.',
};

function isGuarded({ agent, path, held }: Change): boolean {
  const member = useProject.getState().project?.members.find(({ name }) => name === agent);
  return !held && member !== undefined && profileFor(member.subject.runtime).guarded.includes(path);
}

function doneText({ action, changes }: Decision): string {
  const text = DONE[action](count(changes.length, 'change'));
  return action === 'reject' && changes.some(isGuarded)
    ? `${text} In a guarded file, it is live until you deploy and the agent takes it out.`
    : text;
}

async function record(root: string, { action, changes, how, text }: Decision): Promise<string | undefined> {
  const ids = changes.map(({ id }) => id);
  const reply = await (action === 'edit'
    ? send('review.edit', { root, id: sure(ids[0]), text: text ?? '' })
    : send(`review.${action}`, { root, ids, how, reason: text }));
  return reply.action;
}

/** Moves what was typed for a change to the change that took its place. */
export function carryTyping(from: Change, to: Change): void {
  useReview.setState(({ wordings, reasons }) => ({
    wordings: { ...wordings, [to.id]: wordings[from.id] },
    reasons: { ...reasons, [to.id]: reasons[from.id] },
  }));
}

/** Where a change was outdated, the refusal shows what it has become. */
function refusalOf(problem: Problem, view: Refusal['view'], changes: readonly Change[]): Refusal {
  const now = currentChanges();
  const isWaiting = ({ id }: Change): boolean => now.some((change) => change.id === id);
  if (problem.kind !== 'outdated' || changes.every(isWaiting)) return { problem, view };
  const { selected, listed = [] } = view;
  const next = isWaiting(selected) ? undefined : successorOf(selected, listed, now);
  if (next) carryTyping(selected, next);
  const message =
    changes.length > 1
      ? 'Some of these changes are no longer as they were shown.'
      : next
        ? `${selected.agent} has changed this text since it was shown.`
        : 'Your decision came too late.';
  const step =
    changes.length > 1
      ? 'Decide on those that are left.'
      : next
        ? 'This is the new text.'
        : 'J goes to the next change.';
  return {
    problem: { kind: 'outdated', message, next: `Nothing was decided. ${step}` },
    view: next ? { ...view, selected: next, listed: now } : view,
  };
}

/** `from` is the view that the decision is made in, and `next` the change to show meanwhile. */
export function decide(root: string, decision: Decision, from: Refusal['view'], next: View['selected']): void {
  const isTooEarly = decision.action !== 'reject' && performance.now() - newTextShownAt < REACTION_MS;
  if (isTooEarly || useReview.getState().undoing > 0) return;
  const ids = new Set(decision.changes.map(({ id }) => id));
  const entry: (typeof made)[number] = { root, ids: [...ids] };
  made.push(entry);
  // The change leaves the list at once, so any Undo on screen from now on is taken to be for this decision.
  if (useApp.getState().toast?.undo) dismissToast();
  changeView({ selected: next, listed: currentChanges(), picked: undefined, typing: undefined });
  useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding, ...ids]) }));
  const { moves } = useReview.getState();

  void decisionTurns.take(async () => {
    let problem: Problem | undefined;
    try {
      const action = (entry.action = await record(root, decision));
      if (made.at(-1) === entry)
        toast(doneText(decision), { undo: action === undefined ? undefined : () => undoDecision(root, action) });
    } catch (error) {
      made = made.filter((other) => other !== entry);
      problem = problemOf(error);
      if (useRoute.getState().screen !== 'inbox') toastError(error);
    }
    await refresh();
    useReview.setState(({ deciding }) => ({ deciding: new Set([...deciding].filter((id) => !ids.has(id))) }));
    if (!problem || useRoute.getState().root !== root) return;

    const refusal = refusalOf(problem, from, decision.changes);
    // Someone who has gone on to other changes is only told, or their next key would land on this one.
    if (useReview.getState().moves === moves) {
      changeView(refusal.view);
      if (refusal.view.selected.id !== from.selected.id) newTextShownAt = performance.now();
    }
    useReview.setState(({ refusals }) => ({ refusals: [...refusals, refusal] }));
  });
}

/** `actionOf` is asked in the undo's turn, when the decisions before it have their ids. */
function undo(root: string, actionOf: () => string | undefined): Promise<void> {
  const countUndoing = (by: number): void => useReview.setState(({ undoing }) => ({ undoing: undoing + by }));
  countUndoing(1);
  return decisionTurns
    .take(async () => {
      const id = actionOf();
      if (id === undefined) return;
      const [before, ids] = [currentChanges(), made.find(({ action }) => action === id)?.ids];
      const { undone } = await call('fleet.undo', { root, id });
      made = made.filter(({ action }) => action !== id);
      await refresh();
      const known = new Set(before.map((change) => change.id));
      const returned = currentChanges().filter((change) => !known.has(change.id));
      const back = returned.find((change) => ids?.includes(change.id)) ?? returned[0];
      // Closing a box would turn the rest of what is being typed into shortcuts.
      if (back && !useReview.getState().typing) select(back);
      toast(`Undone: ${undone}.`);
    })
    .catch(toastError)
    .finally(() => countUndoing(-1));
}

export const undoDecision = (root: string, action: string): Promise<void> => undo(root, () => action);

/** Takes back this window's last decision. Any other was not seen here, so it is chosen from the list of all. */
export async function undoLastDecision(root: string): Promise<void> {
  const last = made.findLast((entry) => entry.root === root);
  if (!last) return performOn('inbox', 'decided');
  made = made.filter((entry) => entry !== last);
  await undo(root, () => last.action);
}
