// The current state of each task: the approved text, with the agent's progress applied on top. Used by the fleet and by machines.
import { StewardError } from '../../base/errors.ts';
import { isSameTitle, listed } from '../../base/text/wording.ts';
import type { Mistake } from '../outline.ts';
import { readDate } from './dates.ts';
import { stateOf } from './fields.ts';
import { parseTasks, tasksIn } from './parse.ts';
import { lastNoteIn, stepFinder } from './progress.ts';
import { isFor, type Progress, type State, type Task, type Verification } from './task.ts';

export interface Queued extends Task {
  /** The steward's note, or the agent's if the steward wrote none. */
  readonly note?: string | undefined;
  /** The question was asked by another agent, which had the task before. */
  readonly isInherited: boolean;
  /** The answer was given to another agent. */
  readonly isAnswerInherited: boolean;
  /** Who has to act next. `machine` means that the deliverable has not been checked yet. */
  readonly needs: 'agent' | 'steward' | 'machine' | 'nobody';
  /** The agent added the task, and the steward has not decided on it. */
  readonly unreviewed: boolean;
  /** Whether the agent has reported progress since the steward last changed the task. */
  readonly hasProgress: boolean;
  readonly verification?: Verification | undefined;
  /** When the task last changed, if that is known. */
  readonly since?: string | undefined;
}

function needsOf(state: State, { deliverable }: Task, verification: Verification | undefined): Queued['needs'] {
  if (state !== 'claimed') return state === 'done' ? 'nobody' : state === 'waiting' ? 'steward' : 'agent';
  if (deliverable === undefined || verification?.outcome === 'unknown') return 'steward';
  return verification?.outcome === 'lacking' ? 'agent' : 'machine';
}

/** Builds the task as `agent` sees it. */
export function queued(
  task: Task,
  progress: Partial<Progress> | undefined,
  agent?: string,
  unreviewed = false,
): Queued {
  const { fields = {}, time, verification: found, earlierNote = task.agentNote } = progress ?? {};
  const hasProgress = Object.keys(fields).length > 0;
  const isOthers = (name: string | undefined): boolean => agent !== undefined && !isFor({ owner: name }, agent);
  // An answer belongs to one question and one agent. It stays valid if that agent goes back to waiting without a new question.
  const isAskedAnew =
    Boolean(fields.question) ||
    (stateOf(fields.state ?? '') === 'waiting' && isOthers(task.answerFor ?? task.questionFrom));
  const answer = isAskedAnew ? undefined : task.answer;
  const agentNote = lastNoteIn({ fields, earlierNote });
  // Only the steward's deliverable counts, whatever the agent's copy of the file says.
  const verification = found?.deliverable === task.deliverable ? found : undefined;

  let state = stateOf(fields.state ?? '') ?? task.state;
  if (state === 'waiting' && answer && (task.question || !fields.state)) state = 'doing';
  if (state === 'done' && (unreviewed || fields.state)) state = 'claimed';
  if (state === 'claimed' && verification?.outcome === 'verified' && !unreviewed) state = 'done';

  const updated = hasProgress ? fields.updated : task.updated;
  const date = updated ? readDate(updated) : undefined;
  const earliest = Math.min(date && 'time' in date ? date.time : Infinity, time ? Date.parse(time) : Infinity);
  return {
    ...task,
    state,
    question: fields.question === undefined ? task.question : (fields.question ?? undefined),
    questionFrom: isAskedAnew ? agent : task.questionFrom,
    answer: state === 'waiting' ? undefined : answer,
    answerFor: answer && (task.answerFor ?? task.questionFrom),
    note: task.note ?? agentNote,
    agentNote,
    isInherited: !isAskedAnew && isOthers(task.questionFrom),
    isAnswerInherited: answer !== undefined && isOthers(task.answerFor ?? task.questionFrom),
    needs:
      unreviewed && state === 'claimed' && verification?.outcome !== 'lacking'
        ? 'steward'
        : needsOf(state, task, verification),
    unreviewed,
    hasProgress,
    verification,
    since: earliest === Infinity ? undefined : new Date(earliest).toISOString(),
  };
}

/** A question stays open until the steward answers it, even if the agent that asked no longer has the task. */
export const hasOpenQuestion = ({ state, question, answer, isInherited }: Queued): boolean =>
  state === 'waiting' || (state !== 'done' && isInherited && question !== undefined && answer === undefined);

export const stewardsNote = ({ note, agentNote }: Queued): string | undefined =>
  note === agentNote ? undefined : note;

export interface Queue {
  readonly tasks: readonly Queued[];
  /** Mistakes in the agent's copy of the file that could hide one of its tasks. */
  readonly mistakes: readonly Mistake[];
}

/**
 * Lists one agent's tasks. An approved task counts even if the agent removed or reassigned it in its `own` copy.
 * A task that the agent added or reopened belongs to it, unless the owner is one of its `peers`.
 */
export function queueOf(
  agent: string,
  approved: string,
  own: string,
  progress: readonly Progress[],
  peers: readonly string[] = [],
): Queue {
  const [given, found] = [tasksIn(approved), parseTasks(own)];
  const states = new Map(given.map(({ id, state }) => [id, state]));
  const [current, byId] = [stepFinder(progress), new Map(progress.map((each) => [each.id, each]))];
  const ownTwins = new Map(found.tasks.map(({ task }) => [task.id, task.twins]));
  function stepOn(task: Task): Partial<Progress> | undefined {
    const lapsed = byId.get(task.id);
    // The agent's copy has a different number of identical tasks while one that it added or removed waits for review.
    const step = current(task) ?? current({ ...task, twins: ownTwins.get(task.id) });
    return step ?? (lapsed && { earlierNote: lastNoteIn(lapsed) });
  }
  const added = found.tasks
    .map(({ task }) => task)
    .filter(({ id, state }) => !states.has(id) || (states.get(id) === 'done' && state !== 'done'));
  const tasks = [
    ...given.filter((task) => isFor(task, agent)).map((task) => queued(task, stepOn(task), agent)),
    ...added
      .filter((task) => isFor(task, agent) || !peers.some((peer) => isFor(task, peer)))
      .map((task) => queued(task, stepOn(task), agent, true)),
  ];
  // A task with two owners may be two tasks under one heading, and one of them may be this agent's.
  const mayBeOwn = found.tasks.filter(
    ({ task, entries }) => isFor(task, agent) || entries.filter(({ field }) => field === 'owner').length > 1,
  );
  return { tasks, mistakes: [...found.mistakes, ...mayBeOwn.flatMap(({ mistakes }) => mistakes)] };
}

/** Finds a task by its id, or by its title ignoring case. An open task is preferred to a finished one. */
export function taskNamed<Each extends Task>(tasks: readonly Each[], name: string, next: string): Each {
  const all = tasks.filter(({ id, title }) => id === name.trim() || isSameTitle(title, name));
  const open = all.filter(({ state }) => state !== 'done');
  const [task = all.at(-1), other] = open;
  if (other)
    throw new StewardError(
      'invalid',
      `Several tasks are called "${name}".`,
      `Give one’s id instead: ${listed(
        open.map(({ id, owner, line }) => `${id} (${owner ?? 'no owner'}, line ${line})`),
        'or',
      )}.`,
    );
  if (task) return task;
  throw new StewardError('missing', `There is no task called "${name}".`, next);
}
