// The stages of a sync round that separate the agent's progress from the task file, report it, and list what is due.
import path from 'node:path';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { truncate } from '../../../shared/base/text/format.ts';
import type { LedgerEvent } from '../../../shared/documents/ledger/event.ts';
import { MASK, MASK_PATTERN } from '../../../shared/documents/secrets/secret.ts';
import { parseTaskState } from '../../../shared/documents/tasks/fields.ts';
import { parseTaskList } from '../../../shared/documents/tasks/parse.ts';
import {
  createUpdateFinder,
  getLastAgentNote,
  getTaskBasis,
  withoutProgress,
  withProgress,
  type TaskUpdate,
} from '../../../shared/documents/tasks/progress.ts';
import { buildTaskQueue, toQueuedTask } from '../../../shared/documents/tasks/queue.ts';
import { carryOverProgress } from '../../../shared/documents/tasks/same-title.ts';
import { getTaskFilePath, isTaskForAgent, type TaskProgress } from '../../../shared/documents/tasks/task.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import type { DeploymentSettings } from '../../../shared/sync/protocol/deployment.ts';
import { markWritten } from '../../../shared/sync/protocol/machine.ts';
import { getDiskState, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { updateRecord } from '../../platform/disk/json.ts';
import { mapStrings, maskSecrets } from '../../platform/secrets/scan.ts';
import { updateBaseline, verifyDeliverable, type DeliverableContext } from '../evals/deliverable.ts';
import { readEvalsReport } from '../evals/results.ts';
import type { PassReading, SyncPass, SyncRound } from '../workspace/round.ts';
import { locateSyncedFile } from '../workspace/synced-folders.ts';

/** Also removes each mask's id. Answering copies the question into the fleet, and no machine should turn that mask into the secret. */
const maskFields = (fields: TaskUpdate['fields']): Promise<TaskUpdate['fields']> =>
  maskSecrets(mapStrings(fields, (text) => text.replace(MASK_PATTERN, MASK)));

const indexById = <Each extends TaskUpdate>(updates: readonly Each[]): Map<string, Each> =>
  new Map(updates.map((step) => [step.id, step]));

/** A workspace's task file, split into its text and the agent's progress. */
export class WorkspaceTaskFile {
  readonly name: string;
  /** The file's text without the progress. */
  readonly text: string | undefined;
  readonly #steps: readonly TaskUpdate[] = [];

  /** `lastFiles` contains the task file as the last pass left it, without progress. */
  constructor(
    private readonly workspace: Pick<SyncPass, 'workspaceState' | 'enrollment' | 'profile' | 'syncedFolders'>,
    private readonly diskText: string | undefined,
    lastFiles: Files,
  ) {
    this.name = getTaskFilePath(workspace.profile);
    if (diskText === undefined) return;
    const lastText = lastFiles[this.name] ?? diskText;
    ({ text: this.text, updates: this.#steps } = withoutProgress(diskText, lastText, workspace.enrollment.agent));
  }

  #carryOver<Each extends TaskUpdate>(text: string, updates: readonly Each[]): readonly Each[] {
    return carryOverProgress(updates, this.text ?? '', text);
  }

  removeProgress(reading: PassReading): PassReading {
    return this.text === undefined
      ? reading
      : { ...reading, files: withEdits(reading.files, { [this.name]: this.text }) };
  }

  /** Marks the task file as written if it needs no write: the steward's edit can equal the progress that is on disk already. */
  markCurrent(snapshot: Snapshot, { skipped }: PassReading, edits: Edits): Snapshot {
    return this.name in edits || this.name in skipped ? snapshot : markWritten(snapshot, [this.name]);
  }

  /** A file that no deployment has changed stays byte for byte as the agent wrote it. */
  restoreProgress(files: Files): Files {
    const next = files[this.name];
    if (next === undefined) return files;
    const text = next === this.text ? this.diskText : withProgress(next, this.#carryOver(next, this.#steps));
    return { ...files, [this.name]: text ?? next };
  }

  /**
   * Returns the progress on each of the agent's open tasks in `text`, and ledger events for what has changed since `earlier`.
   * `writes` is what sync is about to write to the workspace.
   */
  async report(
    text = '',
    { evals = [] }: DeploymentSettings,
    earlier: Snapshot['progress'] = [],
    now: Date,
    writes: Edits = {},
  ): Promise<{ progress: TaskProgress[]; events: LedgerEvent[] }> {
    const { workspaceState, enrollment, syncedFolders } = this.workspace;
    const deliverableContext: DeliverableContext = {
      folders: [workspaceState.workspace, ...syncedFolders.map(({ folder }) => folder)],
      writes: new Map(
        Object.entries(writes).flatMap(([name, next]) =>
          next === null ? [] : [[path.join(...locateSyncedFile(syncedFolders, name)), next]],
        ),
      ),
      evals,
      results: readEvalsReport(workspaceState).results,
    };
    const [progress, events]: [TaskProgress[], LedgerEvent[]] = [[], []];
    const [updates, reported] = [this.#carryOver(text, this.#steps), this.#carryOver(text, earlier)];
    const [findStep, findReported] = [createUpdateFinder(updates), createUpdateFinder(reported)];
    const [stepsById, reportedById] = [indexById(updates), indexById(reported)];
    for (const task of parseTaskList(text)) {
      if (!isTaskForAgent(task, enrollment.agent) || task.state === 'done') continue;
      const fields = await maskFields(findStep(task)?.fields ?? {});
      const last = findReported(task);
      // Progress expires when the steward changes the task's state. This is the progress from before that change.
      const expired = last ? undefined : reportedById.get(task.id);
      const expiredFields = expired && (await maskFields(stepsById.get(task.id)?.fields ?? expired.fields));
      const unchanged = JSON.stringify(last?.fields) === JSON.stringify(fields) ? last : undefined;
      const step = {
        id: task.id,
        basis: getTaskBasis(task),
        fields,
        time: unchanged?.time ?? now.toISOString(),
        earlierNote: expiredFields ? getLastAgentNote({ ...expired, fields: expiredFields }) : last?.earlierNote,
      };
      const { state, question, hasProgress } = toQueuedTask(task, step, enrollment.agent);
      if (!unchanged && hasProgress)
        events.push({
          kind: 'task',
          task: truncate(task.title, 1_000),
          state,
          question: state === 'waiting' && question ? truncate(question, 4_000) : undefined,
          note: fields.note ? truncate(fields.note, 4_000) : undefined,
        });

      const wasClaimed = parseTaskState(expiredFields?.state ?? '') === 'claimed';
      const isNewlyAssigned = expired
        ? wasClaimed || (task.state === 'todo' && task.updated !== expired.baseline?.updated)
        : !last && !hasProgress;
      const oldBaseline = isNewlyAssigned ? undefined : (last ?? expired)?.baseline;
      const baseline = updateBaseline(task, oldBaseline, isNewlyAssigned || state === 'todo', deliverableContext);
      // Once a deliverable is verified, it stays verified even if the file later changes or is deleted.
      const keptVerification =
        unchanged?.verification?.outcome === 'verified' && unchanged.verification.deliverable === task.deliverable
          ? unchanged.verification
          : undefined;
      const verification =
        state === 'claimed' && task.deliverable
          ? (keptVerification ??
            (await maskSecrets(verifyDeliverable(task.deliverable, { ...step, baseline }, deliverableContext))))
          : undefined;
      progress.push({ ...step, baseline, verification });
    }
    return { progress, events };
  }
}

export function readTaskFile(pass: SyncPass, { files, before }: PassReading): WorkspaceTaskFile {
  // A machine that joins can find the agent's progress only by comparing the file with the deployment.
  const lastFiles = { ...pass.due.at(-1)?.approved, ...getDiskState(before).files };
  return new WorkspaceTaskFile(pass, files[getTaskFilePath(pass.profile)], lastFiles);
}

/** Adds the agent's progress to the snapshot, and returns what is new as events for the ledger. */
export async function reportProgress(
  { context, last }: SyncPass,
  taskFile: WorkspaceTaskFile,
  snapshot: Snapshot,
  writes: Edits,
): Promise<{ next: Snapshot; events: LedgerEvent[] }> {
  const text = snapshot.files[taskFile.name];
  const { progress, events } = await taskFile.report(text, snapshot.rules, last.progress, context.now(), writes);
  return { next: { ...snapshot, progress: progress.length > 0 ? progress : undefined }, events };
}

/** Lists the tasks and answers that the agent has not acted on yet. The runtime's plugin wakes the agent once for each. */
export function writeDueTasks(
  { workspaceState, enrollment, currentDeployment }: SyncRound,
  { rules, progress = [] }: Snapshot,
): void {
  const approved = currentDeployment?.approved[getTaskFilePath(getProfile(rules.runtime))] ?? '';
  const untouched = new Set(
    buildTaskQueue(enrollment.agent, approved, '', progress).tasks.flatMap(({ id, needs, hasProgress }) =>
      needs === 'agent' && !hasProgress ? id : [],
    ),
  );
  const due = parseTaskList(approved).flatMap((task) =>
    untouched.has(task.id) ? `${task.id} ${getTaskBasis(task)}` : [],
  );
  updateRecord(workspaceState.spool.getPath('due.json'), due.length > 0 ? { due } : undefined);
}
