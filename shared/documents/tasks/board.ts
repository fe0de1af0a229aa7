// All tasks of a fleet, as the steward sees them.
import { groupBy } from '../../base/group-by.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import type { Files } from '../../base/paths/paths.ts';
import { shortHash } from '../../base/text/hash.ts';
import { ageOf } from '../../base/text/time.ts';
import type { Mistake } from '../outline.ts';
import { parseTasks, tasksIn } from './parse.ts';
import { basisOf } from './progress.ts';
import { queued, queueOf, type Queued } from './queue.ts';
import { STATES, TASKS, type Progress } from './task.ts';

export const SHARED_TASKS = SHARED_FOLDER + TASKS;

/** One agent's part in the queue. */
export interface Worker {
  readonly name: string;
  /** The fleet's file that it gets: the shared one, unless it has its own. */
  readonly source: string;
  /** Its copy, with its undecided changes. */
  readonly own: string;
  /** As its last deployment had it. */
  readonly sent: string;
  readonly progress: readonly Progress[];
}

export interface BoardTask extends Queued {
  readonly source: string;
  /** Its `id` within that file. Two agents' own files can each have a task of one title. */
  readonly idInFile: string;
  /** The agents that it reaches. */
  readonly agents: readonly string[];
  /** The one whose progress or new task this is. */
  readonly by?: string | undefined;
  /** Whether they have been sent it as it now is. */
  readonly isDeployed: boolean;
}

export interface Board {
  readonly tasks: readonly BoardTask[];
  readonly mistakes: readonly (Mistake & { readonly source: string })[];
}

/** `changedAt` stands in for the date of a task that has none, and that no machine has seen. */
export function boardOf(files: Files, workers: readonly Worker[], changedAt: (source: string) => string): Board {
  const sources = [...new Set([SHARED_TASKS, ...workers.map(({ source }) => source)])];
  const parsed = sources.map((source) => ({ source, ...parseTasks(files[source] ?? '') }));
  const names = workers.map(({ name }) => name);
  const seen = workers.flatMap(({ name, source, own, sent, progress }) => {
    const bases = new Map(tasksIn(sent).map((task) => [task.id, basisOf(task)]));
    return queueOf(name, files[source] ?? '', own, progress, names).tasks.map((task) => ({
      task,
      name,
      source,
      sent: bases.get(task.id),
    }));
  });
  const byTask = groupBy(seen, ({ source, task }) => `${source} ${task.unreviewed} ${task.id}`);

  const approved = parsed.flatMap(({ source, tasks }) =>
    tasks.map(({ task }): BoardTask => {
      const views = byTask.get(`${source} false ${task.id}`) ?? [];
      // Of several agents on a task with no owner, the one that has come furthest.
      const [lead] = views.toSorted((a, b) => STATES.indexOf(b.task.state) - STATES.indexOf(a.task.state));
      return {
        ...(lead?.task ?? queued(task, undefined)),
        id: source === SHARED_TASKS ? task.id : shortHash(source, task.id).slice(0, 8),
        idInFile: task.id,
        source,
        agents: views.map(({ name }) => name),
        by: lead?.task.hasProgress ? lead.name : undefined,
        isDeployed: views.length > 0 && views.every(({ sent }) => sent === basisOf(task)),
      };
    }),
  );
  const proposed = seen
    .filter(({ task }) => task.unreviewed)
    .map(({ task, name, source }): BoardTask => {
      const id = shortHash(name, task.id).slice(0, 8);
      return { ...task, id, idInFile: task.id, source, agents: [name], by: name, isDeployed: true };
    });
  return {
    tasks: [...approved, ...proposed].map((task) => ({ ...task, since: task.since ?? changedAt(task.source) })),
    mistakes: parsed.flatMap(({ source, tasks, mistakes }) =>
      [...mistakes, ...tasks.flatMap((each) => each.mistakes)].map((mistake) => ({ ...mistake, source })),
    ),
  };
}

/** Who is on it, if that is one agent. */
export const agentOn = ({ by, agents }: BoardTask): string | undefined =>
  by ?? (agents.length === 1 ? agents[0] : undefined);

export const isStalled = ({ needs, since }: BoardTask, limitMs: number, now: Date): boolean =>
  (needs === 'agent' || needs === 'machine') && since !== undefined && ageOf(since, now) > limitMs;
