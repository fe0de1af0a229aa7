// Where each task stands: the steward's word, with the agent's progress on top. Both sides work it out alike.
import { StewardError } from '../../base/errors.ts';
import { isSameTitle, listed } from '../../base/text/wording.ts';
import type { Mistake } from '../outline.ts';
import { readDate } from './dates.ts';
import { stateOf } from './fields.ts';
import { parseTasks, tasksIn } from './parse.ts';
import { lastNoteIn, stepFinder } from './progress.ts';
import { isFor, type Progress, type State, type Task, type Verification } from './task.ts';

export interface Queued extends Task {
  /** The steward's, or where there is none, the agent's. */
  readonly note?: string | undefined;
  /** Its question is another agent's, which had the task before. */
  readonly isInherited: boolean;
  /** Its answer was given to another agent. */
  readonly isAnswerInherited: boolean;
  /** Who has to act next. `machine` is for a deliverable that has yet to be checked. */
  readonly needs: 'agent' | 'steward' | 'machine' | 'nobody';
  /** The agent wrote it, and the steward has not decided on it. */
  readonly unreviewed: boolean;
  /** Whether the agent has reported on it since the steward last did. */
  readonly hasProgress: boolean;
  readonly verification?: Verification | undefined;
  /** When it last moved, if anything tells. */
  readonly since?: string | undefined;
}

function needsOf(state: State, { deliverable }: Task, verification: Verification | undefined): Queued['needs'] {
  if (state !== 'claimed') return state === 'done' ? 'nobody' : state === 'waiting' ? 'steward' : 'agent';
  if (deliverable === undefined || verification?.outcome === 'unknown') return 'steward';
  return verification?.outcome === 'lacking' ? 'agent' : 'machine';
}

/** `agent` is the one whose view this is. */
export function queued(
  task: Task,
  progress: Partial<Progress> | undefined,
  agent?: string,
  unreviewed = false,
): Queued {
  const { fields = {}, time, verification: found, earlierNote = task.agentNote } = progress ?? {};
  const hasProgress = Object.keys(fields).length > 0;
  const isOthers = (name: string | undefined): boolean => agent !== undefined && !isFor({ owner: name }, agent);
  // An answer belongs to its question, and to the agent that was given it. If that one asks again, nothing changes.
  const isAskedAnew =
    Boolean(fields.question) ||
    (stateOf(fields.state ?? '') === 'waiting' && isOthers(task.answerFor ?? task.questionFrom));
  const answer = isAskedAnew ? undefined : task.answer;
  const agentNote = lastNoteIn({ fields, earlierNote });
  // The deliverable that counts is the steward's, whatever the agent's copy of the file says.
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

/** One that the steward has yet to answer, even if the agent that asked it no longer has the task. */
export const hasOpenQuestion = ({ state, question, answer, isInherited }: Queued): boolean =>
  state === 'waiting' || (state !== 'done' && isInherited && question !== undefined && answer === undefined);

export const stewardsNote = ({ note, agentNote }: Queued): string | undefined =>
  note === agentNote ? undefined : note;

export interface Queue {
  readonly tasks: readonly Queued[];
  /** Those in the agent's copy of the file that could hide one of its tasks. */
  readonly mistakes: readonly Mistake[];
}

/**
 * One agent's tasks. An approved one counts even if the agent has taken it out of its `own` copy, or given it away there.
 * One that it has added or opened again is its own, unless it names one of its `peers`.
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
    // Its own copy has other twins while one that it added or took out waits for review.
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
  // A task's own mistake may be that it has two owners, or two tasks under one heading.
  const mayBeOwn = found.tasks.filter(
    ({ task, entries }) => isFor(task, agent) || entries.filter(({ field }) => field === 'owner').length > 1,
  );
  return { tasks, mistakes: [...found.mistakes, ...mayBeOwn.flatMap(({ mistakes }) => mistakes)] };
}

/** By its title in any letter case, or by its id. An open one goes before one that is done. */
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
