// The words of the task queue.
import { z } from 'zod';

export const TASKS = 'tasks/ACTIVE.md';

/** Its name in a workspace. A coding agent has the shared files in its runtime's own folder. */
export const taskFileOf = ({ rooted }: { readonly rooted?: unknown }): string => (rooted ? `@home/${TASKS}` : TASKS);

export const STATES = ['todo', 'doing', 'waiting', 'claimed', 'done'] as const;
export type State = (typeof STATES)[number];

export const STATE_WORDS: Record<State, string> = {
  todo: 'To do',
  doing: 'Doing',
  waiting: 'Waiting',
  claimed: 'Claimed',
  done: 'Done',
};

/** What an agent may change on its own task without review. This `note` is its own, and stands in the file as `agentNote`. */
export const PROGRESS_FIELDS = ['state', 'updated', 'question', 'note'] as const;

/** In the order in which they are written. `answerFor` is written only where it is not the agent that asked. */
export const FIELDS = [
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
export type Field = (typeof FIELDS)[number];

/** Null takes a field out. */
export type FieldEdits = Readonly<Partial<Record<Field, string | null>>>;

/** As the file spells it. */
export const labelOf = (field: Field): string => field.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`);

/** These may have several lines. In the file each stays on one, with `<br>` for a break. */
export const PROSE_FIELDS: readonly Field[] = ['question', 'answer', 'note', 'agentNote'];

/** For a new question: what belonged to the last one goes, or its answer would stand under this one. */
export const WITHOUT_ANSWER = { questionFrom: null, answer: null, answerFor: null } satisfies FieldEdits;

export interface Task extends Readonly<Partial<Record<Exclude<Field, 'state'>, string | undefined>>> {
  /** It holds while the title does. */
  readonly id: string;
  readonly title: string;
  readonly state: State;
  /** Counted from 1. */
  readonly line: number;
  /** How many tasks nothing tells it from but its place, if any. */
  readonly twins?: number | undefined;
}

/** The same for tasks of one title. */
export const nameOf = ({ title }: Pick<Task, 'title'>): string => title.toLowerCase().normalize();

/** A task with no owner is every agent's, since one that is nobody's gets lost. */
export const isFor = ({ owner }: Pick<Task, 'owner'>, agent: string): boolean =>
  owner === undefined || owner.toLowerCase() === agent.toLowerCase();

/** What the agent's machine found of a claimed task's deliverable. `unknown` leaves it to the steward. */
const verificationSchema = z.object({
  deliverable: z.string(),
  outcome: z.enum(['verified', 'lacking', 'pending', 'unknown']),
  cause: z.string(),
});
export type Verification = z.infer<typeof verificationSchema>;

/** How the deliverable was when the task was given or reopened. */
const baselineSchema = z.object({
  deliverable: z.string(),
  /** The task's date then. */
  updated: z.string().optional(),
  /** Of the contents that are not the agent's work on it. For an eval, its version. */
  hashes: z.array(z.string()),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** Where an agent stands on one of its open tasks. */
export const progressSchema = z.object({
  id: z.string(),
  /** The steward's word on the task that this goes on from. Once that changes, this has lapsed. */
  basis: z.string(),
  fields: z.partialRecord(z.enum(PROGRESS_FIELDS), z.string().nullable()),
  /** When its machine first found it so. */
  time: z.iso.datetime(),
  verification: verificationSchema.optional(),
  baseline: baselineSchema.optional(),
  /** The agent's last note from before the steward's word changed. */
  earlierNote: z.string().optional(),
});
export type Progress = z.infer<typeof progressSchema>;
