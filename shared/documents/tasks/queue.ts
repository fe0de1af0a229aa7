// The current state of each task: the approved text, with the agent's progress applied on top. Used by the fleet and by machines.
import { StewardError } from '../../base/errors.ts';
import { formatList, isSameTitle } from '../../base/text/format.ts';
import type { Mistake } from '../outline.ts';
import { parseTaskDate } from './dates.ts';
import { parseTaskState } from './fields.ts';
import { parseTaskFile, parseTaskList } from './parse.ts';
import { createUpdateFinder, getLastAgentNote } from './progress.ts';
import { isTaskForAgent, type DeliverableVerification, type Task, type TaskProgress, type TaskState } from './task.ts';

export interface QueuedTask extends Task {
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
  readonly verification?: DeliverableVerification | undefined;
  /** When the task last changed, if that is known. */
  readonly since?: string | undefined;
}

function getNextActor(
  state: TaskState,
  { deliverable }: Task,
  verification: DeliverableVerification | undefined,
  unreviewed: boolean,
): QueuedTask['needs'] {
  if (state !== 'claimed') return state === 'done' ? 'nobody' : state === 'waiting' ? 'steward' : 'agent';
  if (deliverable === undefined || verification?.outcome === 'unknown') return 'steward';
  if (verification?.outcome === 'lacking') return 'agent';
  return unreviewed ? 'steward' : 'machine';
}

/** Builds the task as `agent` sees it. */
export function toQueuedTask(
  task: Task,
  progress: Partial<TaskProgress> | undefined,
  agent?: string,
  unreviewed = false,
): QueuedTask {
  const { fields = {}, time, verification: reportedCheck, earlierNote = task.agentNote } = progress ?? {};
  const hasProgress = Object.keys(fields).length > 0;
  const isOtherAgent = (name: string | undefined): boolean =>
    agent !== undefined && !isTaskForAgent({ owner: name }, agent);
  // An answer belongs to one question and one agent. It stays valid if that agent goes back to waiting without a new question.
  const answerFor = task.answerFor ?? task.questionFrom;
  const reportedState = parseTaskState(fields.state ?? '');
  const hasNewQuestion = Boolean(fields.question) || (reportedState === 'waiting' && isOtherAgent(answerFor));
  const answer = hasNewQuestion ? undefined : task.answer;
  const agentNote = getLastAgentNote({ fields, earlierNote });
  // Only the steward's deliverable counts, whatever the agent's copy of the file says.
  const verification = reportedCheck?.deliverable === task.deliverable ? reportedCheck : undefined;

  let state = reportedState ?? task.state;
  if (state === 'waiting' && answer && (task.question || !fields.state)) state = 'doing';
  if (state === 'done' && (unreviewed || fields.state)) state = 'claimed';
  if (state === 'claimed' && verification?.outcome === 'verified' && !unreviewed) state = 'done';

  const updated = hasProgress ? fields.updated : task.updated;
  const date = updated ? parseTaskDate(updated) : undefined;
  const earliest = Math.min(date && 'time' in date ? date.time : Infinity, time ? Date.parse(time) : Infinity);
  return {
    ...task,
    state,
    question: fields.question === undefined ? task.question : (fields.question ?? undefined),
    questionFrom: hasNewQuestion ? agent : task.questionFrom,
    answer: state === 'waiting' ? undefined : answer,
    answerFor: answer && answerFor,
    note: task.note ?? agentNote,
    agentNote,
    isInherited: !hasNewQuestion && isOtherAgent(task.questionFrom),
    isAnswerInherited: answer !== undefined && isOtherAgent(answerFor),
    needs: getNextActor(state, task, verification, unreviewed),
    unreviewed,
    hasProgress,
    verification,
    since: earliest === Infinity ? undefined : new Date(earliest).toISOString(),
  };
}

/** A question stays open until the steward answers it, even if the agent that asked no longer has the task. */
export const hasOpenQuestion = ({ state, question, answer, isInherited }: QueuedTask): boolean =>
  state === 'waiting' || (state !== 'done' && isInherited && question !== undefined && answer === undefined);

export const getStewardNote = ({ note, agentNote }: QueuedTask): string | undefined =>
  note === agentNote ? undefined : note;

export interface TaskQueue {
  readonly tasks: readonly QueuedTask[];
  /** Mistakes in the agent's copy of the file that could hide one of its tasks. */
  readonly mistakes: readonly Mistake[];
}

/**
 * Lists one agent's tasks. An approved task counts even if the agent removed or reassigned it in its workspace.
 * A task that the agent added or reopened belongs to it, unless the owner is one of its `peers`.
 */
export function buildTaskQueue(
  agent: string,
  approvedText: string,
  workspaceText: string,
  progress: readonly TaskProgress[],
  peers: readonly string[] = [],
): TaskQueue {
  const [approvedTasks, workspaceFile] = [parseTaskList(approvedText), parseTaskFile(workspaceText)];
  const states = new Map(approvedTasks.map(({ id, state }) => [id, state]));
  const [findCurrent, byId] = [createUpdateFinder(progress), new Map(progress.map((each) => [each.id, each]))];
  const workspaceTwins = new Map(workspaceFile.tasks.map(({ task }) => [task.id, task.twins]));
  function findProgress(task: Task): Partial<TaskProgress> | undefined {
    const outdated = byId.get(task.id);
    // The agent's copy has a different number of identical tasks while one that it added or removed waits for review.
    const update = findCurrent(task) ?? findCurrent({ ...task, twins: workspaceTwins.get(task.id) });
    return update ?? (outdated && { earlierNote: getLastAgentNote(outdated) });
  }
  const added = workspaceFile.tasks
    .map(({ task }) => task)
    .filter(({ id, state }) => !states.has(id) || (states.get(id) === 'done' && state !== 'done'));
  const tasks = [
    ...approvedTasks
      .filter((task) => isTaskForAgent(task, agent))
      .map((task) => toQueuedTask(task, findProgress(task), agent)),
    ...added
      .filter((task) => isTaskForAgent(task, agent) || !peers.some((peer) => isTaskForAgent(task, peer)))
      .map((task) => toQueuedTask(task, findProgress(task), agent, true)),
  ];
  // A task with two owners may be two tasks under one heading, and one of them may be this agent's.
  const relevant = workspaceFile.tasks.filter(
    ({ task, entries }) => isTaskForAgent(task, agent) || entries.filter(({ field }) => field === 'owner').length > 1,
  );
  return { tasks, mistakes: [...workspaceFile.mistakes, ...relevant.flatMap(({ mistakes }) => mistakes)] };
}

/** Finds a task by its id, or by its title in any letter case. An open task is preferred to a finished one. */
export function getTaskByName<Each extends Task>(tasks: readonly Each[], name: string, next: string): Each {
  const all = tasks.filter(({ id, title }) => id === name.trim() || isSameTitle(title, name));
  const open = all.filter(({ state }) => state !== 'done');
  const [task = all.at(-1), other] = open;
  if (other) {
    const choices = open.map(({ id, owner, line }) => `${id} (${owner ?? 'no owner'}, line ${line})`);
    throw new StewardError(
      'invalid',
      `Several tasks are called "${name}".`,
      `Use an id instead: ${formatList(choices, 'or')}.`,
    );
  }
  if (task) return task;
  throw new StewardError('missing', `There is no task called "${name}".`, next);
}
