// Reads and updates the current task queue on an agent's machine, without a network.
import { StewardError } from '../../../shared/base/errors.ts';
import { formatShortList, isSameTitle } from '../../../shared/base/text/format.ts';
import { formatTaskTimestamp } from '../../../shared/documents/tasks/dates.ts';
import { withTask, withTaskFields } from '../../../shared/documents/tasks/edit.ts';
import { parseTaskList } from '../../../shared/documents/tasks/parse.ts';
import {
  buildTaskQueue,
  getTaskByName,
  type QueuedTask,
  type TaskQueue,
} from '../../../shared/documents/tasks/queue.ts';
import {
  CLEAR_ANSWER_EDITS,
  getTaskFilePath,
  TASKS_FILE,
  type TaskState,
} from '../../../shared/documents/tasks/task.ts';
import { getDiskState } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { readText, replaceText, requireFolder } from '../../platform/disk/folder.ts';
import { maskSecrets } from '../../platform/secrets/scan.ts';
import { WorkspaceTaskFile } from '../tasks/progress.ts';
import { locateSyncedFile } from '../workspace/synced-folders.ts';
import type { AgentMemory } from './agent-memory.ts';

export async function readLocalQueue(context: Context, memory: AgentMemory): Promise<TaskQueue> {
  const { workspaceState, enrollment } = memory;
  const { snapshot, profile, syncedFolders, approved } = await memory.loadSyncedState();
  requireFolder(workspaceState.workspace);
  const name = getTaskFilePath(profile);
  const diskText = readText(...locateSyncedFile(syncedFolders, name));
  const owner = { workspaceState, enrollment, profile, syncedFolders };
  const taskFile = new WorkspaceTaskFile(owner, diskText, getDiskState(snapshot).files);
  const text = taskFile.text ?? approved[name] ?? '';
  const { progress } = await taskFile.report(text, snapshot.rules, snapshot.progress, context.now());
  return buildTaskQueue(enrollment.agent, approved[name] ?? '', text, progress, snapshot.rules.peers);
}

export interface AgentTaskUpdate {
  readonly task: string;
  readonly state: TaskState;
  readonly question?: string | undefined;
  readonly note?: string | undefined;
  readonly isNew?: boolean | undefined;
}

/** Edits the task file as the agent could by hand, so that progress always reaches the steward through that file. */
export function updateTask(
  context: Context,
  memory: AgentMemory,
  update: AgentTaskUpdate,
  mayOnlyAdd: boolean,
): Promise<QueuedTask> {
  const { agent } = memory.enrollment;
  return memory.workspaceState.ledger.locked(async () => {
    const { task: title, question, note } = await maskSecrets(update);
    const { profile, syncedFolders } = await memory.loadSyncedState();
    const location = locateSyncedFile(syncedFolders, getTaskFilePath(profile));
    const [{ tasks }, before] = [await readLocalQueue(context, memory), readText(...location)];
    const fields = {
      state: update.state === 'done' ? 'claimed' : update.state,
      updated: formatTaskTimestamp(context.now()),
      question,
      agentNote: note,
    };

    if (update.isNew && !tasks.some((each) => isSameTitle(each.title, title) && each.state !== 'done')) {
      replaceText(...location, before, withTask(before, title, { owner: agent, ...fields }));
    } else {
      if (mayOnlyAdd)
        throw new StewardError(
          'refused',
          'This session can add a new task, but cannot change an existing one.',
          'Do it in your main session.',
        );
      const openTitles = tasks.filter(({ state }) => state !== 'done').map((each) => `"${each.title}"`);
      const task = getTaskByName(
        tasks,
        title,
        `${openTitles.length > 0 ? `Your tasks are ${formatShortList(openTitles)}.` : 'You have no open tasks.'} To add a task that you were given in a conversation, set "isNew".`,
      );
      if (task.state === 'done')
        throw new StewardError('refused', `"${task.title}" is done.`, 'For more work on it, add a task with "isNew".');
      if (
        task.answer &&
        !task.isAnswerInherited &&
        fields.state === 'waiting' &&
        isSameTitle(question ?? task.question ?? '', task.question ?? '')
      )
        throw new StewardError(
          'refused',
          `Your steward has already answered that question: ${task.answer}`,
          'Continue the task, or ask a new "question".',
        );
      if (before === undefined || !parseTaskList(before).some(({ id }) => id === task.id))
        throw new StewardError(
          'missing',
          `"${task.title}" was removed from your ${TASKS_FILE}, but stays open until your steward accepts the removal.`,
          'Put its lines back, or ask your steward to close it.',
        );
      const isNewQuestion = question !== undefined && !isSameTitle(question, task.question ?? '');
      const edits = { ...fields, ...(isNewQuestion && CLEAR_ANSWER_EDITS) };
      replaceText(...location, before, withTaskFields(before, new Map([[task.id, edits]])));
    }
    return getTaskByName((await readLocalQueue(context, memory)).tasks, title, '');
  });
}
