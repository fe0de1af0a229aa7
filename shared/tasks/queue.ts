// Where each task stands: the steward's word, with the agent's progress on top. Both sides work it out alike.
import { StewardError } from '../errors.ts';
import type { Mistake } from '../text/source-lines.ts';
import { isSameTitle, listed } from '../text/wording.ts';
import { readDate } from './dates.ts';
import { stateOf } from './fields.ts';
import { parseTasks, tasksIn } from './parse.ts';
import { stepFinder } from './progress.ts';
import { isFor, type Progress, type State, type Task, type Verification } from './task.ts';

export interface Queued extends Task {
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

export function queued(task: Task, progress: Progress | undefined, unreviewed = false): Queued {
  const { fields = {}, time, verification: found } = progress ?? {};
  const valueOf = (field: 'question' | 'note'): string | undefined =>
    field in fields ? (fields[field] ?? undefined) : task[field];
  const hasProgress = Object.keys(fields).length > 0;
  // An answer belongs to its question. Asking that again changes nothing.
  const answer = fields.question ? undefined : task.answer;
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
    question: valueOf('question'),
    note: valueOf('note'),
    answer: state === 'waiting' ? undefined : answer,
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
  const stepOn = stepFinder(progress);
  const added = found.tasks
    .map(({ task }) => task)
    .filter(({ id, state }) => !states.has(id) || (states.get(id) === 'done' && state !== 'done'));
  const tasks = [
    ...given.filter((task) => isFor(task, agent)).map((task) => queued(task, stepOn(task))),
    ...added
      .filter((task) => isFor(task, agent) || !peers.some((peer) => isFor(task, peer)))
      .map((task) => queued(task, stepOn(task), true)),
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
