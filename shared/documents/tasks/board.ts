// All tasks of a fleet, as the steward sees them.
import { groupBy } from '../../base/collections.ts';
import type { Files } from '../../base/paths/files.ts';
import { SHARED_FOLDER } from '../../base/paths/fleet-layout.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getAgeMs } from '../../base/text/time.ts';
import type { Mistake } from '../outline.ts';
import { parseTaskFile, parseTaskList } from './parse.ts';
import { getTaskBasis } from './progress.ts';
import { buildTaskQueue, toQueuedTask, type QueuedTask } from './queue.ts';
import { TASK_STATES, TASKS_FILE, type TaskProgress } from './task.ts';

export const SHARED_TASKS_FILE = SHARED_FOLDER + TASKS_FILE;

/** The versions of one agent's task file, and its progress. */
export interface AgentTaskFiles {
  readonly name: string;
  /** The path of its task file in the fleet: the shared file, unless the agent has its own. */
  readonly source: string;
  /** The text in its workspace, including undecided changes. */
  readonly workspaceText: string;
  /** The text in its last deployment. */
  readonly deployedText: string;
  readonly progress: readonly TaskProgress[];
}

export interface BoardTask extends QueuedTask {
  readonly source: string;
  /** The task's `id` within that file. Two agents' own files can each have a task with the same title. */
  readonly idInFile: string;
  /** The agents that get this task. */
  readonly agents: readonly string[];
  /** The agent that reported progress on this task, or that added it. */
  readonly by?: string | undefined;
  /** Whether the current version of the task was deployed to all of those agents. */
  readonly isDeployed: boolean;
}

export interface TaskBoard {
  readonly tasks: readonly BoardTask[];
  readonly mistakes: readonly (Mistake & { readonly source: string })[];
}

/** `changedAt` supplies the date for a task that has no `updated` field and no progress from a machine. */
export function buildTaskBoard(
  files: Files,
  agents: readonly AgentTaskFiles[],
  changedAt: (source: string) => string,
): TaskBoard {
  const sources = [...new Set([SHARED_TASKS_FILE, ...agents.map(({ source }) => source)])];
  const parsed = sources.map((source) => ({ source, ...parseTaskFile(files[source] ?? '') }));
  const names = agents.map(({ name }) => name);
  const agentViews = agents.flatMap(({ name, source, workspaceText, deployedText, progress }) => {
    const bases = new Map(parseTaskList(deployedText).map((task) => [task.id, getTaskBasis(task)]));
    const { tasks } = buildTaskQueue(name, files[source] ?? '', workspaceText, progress, names);
    return tasks.map((task) => ({ task, name, source, sentBasis: bases.get(task.id) }));
  });
  const byTask = groupBy(agentViews, ({ source, task }) => `${source} ${task.unreviewed} ${task.id}`);

  const approved = parsed.flatMap(({ source, tasks }) =>
    tasks.map(({ task }): BoardTask => {
      const views = byTask.get(`${source} false ${task.id}`) ?? [];
      // If several agents have a task without an owner, show the progress of the one that is furthest along.
      const [furthest] = views.toSorted(
        (a, b) => TASK_STATES.indexOf(b.task.state) - TASK_STATES.indexOf(a.task.state),
      );
      return {
        ...(furthest?.task ?? toQueuedTask(task, undefined)),
        id: source === SHARED_TASKS_FILE ? task.id : shortHash(source, task.id).slice(0, 8),
        idInFile: task.id,
        source,
        agents: views.map(({ name }) => name),
        by: furthest?.task.hasProgress ? furthest.name : undefined,
        isDeployed: views.length > 0 && views.every(({ sentBasis }) => sentBasis === getTaskBasis(task)),
      };
    }),
  );
  const proposed = agentViews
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

/** Undefined unless the task can be attributed to exactly one agent. */
export const getWorkingAgent = ({ by, agents }: BoardTask): string | undefined =>
  by ?? (agents.length === 1 ? agents[0] : undefined);

export const isStalled = ({ needs, since }: BoardTask, limitMs: number, now: Date): boolean =>
  (needs === 'agent' || needs === 'machine') && since !== undefined && getAgeMs(since, now) > limitMs;
