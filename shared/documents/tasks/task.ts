// The types and constants of the task queue.
import { z } from 'zod';

export const TASKS_FILE = 'tasks/ACTIVE.md';

/** The file's path in a workspace. A coding agent keeps shared files in its runtime's own folder. */
export const getTaskFilePath = ({ codingAgent }: { readonly codingAgent?: unknown }): string =>
  codingAgent ? `@home/${TASKS_FILE}` : TASKS_FILE;

export const TASK_STATES = ['todo', 'doing', 'waiting', 'claimed', 'done'] as const;
export type TaskState = (typeof TASK_STATES)[number];

export const TASK_STATE_LABELS: Record<TaskState, string> = {
  todo: 'To do',
  doing: 'Doing',
  waiting: 'Waiting',
  claimed: 'Reported done',
  done: 'Done',
};

/** What an agent may change on its own task without review. This `note` is the agent's, and is written as `agentNote`. */
export const PROGRESS_FIELDS = ['state', 'updated', 'question', 'note'] as const;

/** In the order in which they are written. `answerFor` is written only if it differs from the agent that asked. */
export const TASK_FIELDS = [
  'owner',
  'state',
  'deliverable',
  'updated',
  'question',
  'questionFrom',
  'answer',
  'answerFor',
  'note',
  'agentNote',
] as const;
export type TaskField = (typeof TASK_FIELDS)[number];

/** Null removes a field. */
export type TaskFieldEdits = Readonly<Partial<Record<TaskField, string | null>>>;

/** The field's name as written in the file. */
export const getTaskFieldLabel = (field: TaskField): string =>
  field.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);

/** These can have several lines. The file keeps each on one line, with `<br>` for a line break. */
export const MULTILINE_TASK_FIELDS: readonly TaskField[] = ['question', 'answer', 'note', 'agentNote'];

/** Used with a new question. Otherwise the old answer would seem to answer it. */
export const CLEAR_ANSWER_EDITS = { questionFrom: null, answer: null, answerFor: null } satisfies TaskFieldEdits;

export interface Task extends Readonly<Partial<Record<Exclude<TaskField, 'state'>, string | undefined>>> {
  /** Stays the same as long as the title does. */
  readonly id: string;
  readonly title: string;
  readonly state: TaskState;
  /** Counted from 1. */
  readonly line: number;
  /** The number of other tasks that differ from this one only in their position. Undefined if there are none. */
  readonly twins?: number | undefined;
}

export const getTitleKey = ({ title }: Pick<Task, 'title'>): string => title.toLowerCase().normalize();

/** A task without an owner belongs to every agent. Otherwise nobody would do it. */
export const isTaskForAgent = ({ owner }: Pick<Task, 'owner'>, agent: string): boolean =>
  owner === undefined || owner.toLowerCase() === agent.toLowerCase();

/** The machine's check of a claimed task's deliverable. `lacking` means that it failed. With `unknown`, the steward has to decide. */
const verificationSchema = z.object({
  deliverable: z.string(),
  outcome: z.enum(['verified', 'lacking', 'pending', 'unknown']),
  cause: z.string(),
});
export type DeliverableVerification = z.infer<typeof verificationSchema>;

/** The state of the deliverable when the task was assigned or reopened. */
const baselineSchema = z.object({
  deliverable: z.string(),
  /** The task's date at that time. */
  updated: z.string().optional(),
  /** Hashes of contents that do not count as the agent's work on the task. For an eval, its version. */
  hashes: z.array(z.string()),
});
export type DeliverableBaseline = z.infer<typeof baselineSchema>;

/** An agent's progress on one of its open tasks. */
export const taskProgressSchema = z.object({
  id: z.string(),
  /** A hash of the steward's version of the task. The progress is discarded when that version changes. */
  basis: z.string(),
  fields: z.partialRecord(z.enum(PROGRESS_FIELDS), z.string().nullable()),
  /** When the machine first saw this progress. */
  time: z.iso.datetime(),
  verification: verificationSchema.optional(),
  baseline: baselineSchema.optional(),
  /** The agent's last note from before the steward changed the task. */
  earlierNote: z.string().optional(),
});
export type TaskProgress = z.infer<typeof taskProgressSchema>;
