// Reads and updates the current task queue on an agent's machine, without a network.
import { StewardError } from '../../../shared/base/errors.ts';
import { isSameTitle, named } from '../../../shared/base/text/wording.ts';
import { stampOf } from '../../../shared/documents/tasks/dates.ts';
import { withFields, withTask } from '../../../shared/documents/tasks/edit.ts';
import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import { queueOf, taskNamed, type Queue, type Queued } from '../../../shared/documents/tasks/queue.ts';
import { taskFileOf, TASKS, WITHOUT_ANSWER, type State } from '../../../shared/documents/tasks/task.ts';
import { diskOf } from '../../../shared/sync/protocol/snapshot.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder, readText, replaceText } from '../../platform/disk/folder.ts';
import { withoutSecrets } from '../../platform/secrets/scan.ts';
import { TaskSheet } from '../tasks/progress.ts';
import { locate } from '../workspace/places.ts';
import type { Library } from './library.ts';

export async function queueHere(context: Context, library: Library): Promise<Queue> {
  const { membership, joined } = library;
  const { snapshot, profile, places, approved } = await library.synced();
  existingFolder(membership.workspace);
  const name = taskFileOf(profile);
  const sheet = new TaskSheet(membership, joined, profile, readText(...locate(places, name)), diskOf(snapshot).files);
  const text = sheet.text ?? approved[name] ?? '';
  const { progress } = await sheet.report(text, snapshot.rules, snapshot.progress, context.now());
  return queueOf(joined.agent, approved[name] ?? '', text, progress, snapshot.rules.peers);
}

export interface Update {
  readonly task: string;
  readonly state: State;
  readonly question?: string | undefined;
  readonly note?: string | undefined;
  readonly isNew?: boolean | undefined;
}

/** Edits the task file as the agent itself could, so that all progress reaches the steward in the same way. */
export function updateTask(context: Context, library: Library, update: Update, mayOnlyAdd: boolean): Promise<Queued> {
  const { agent } = library.joined;
  return library.membership.ledger.locked(async () => {
    const { task: title, question, note } = await withoutSecrets(update);
    const { profile, places } = await library.synced();
    const place = locate(places, taskFileOf(profile));
    const [{ tasks }, before] = [await queueHere(context, library), readText(...place)];
    const fields = {
      state: update.state === 'done' ? 'claimed' : update.state,
      updated: stampOf(context.now()),
      question,
      agentNote: note,
    };

    if (update.isNew && !tasks.some((each) => isSameTitle(each.title, title) && each.state !== 'done')) {
      replaceText(...place, before, withTask(before, title, { owner: agent, ...fields }));
    } else {
      if (mayOnlyAdd)
        throw new StewardError('refused', 'That cannot be added from here.', 'Do it in your main session.');
      const open = tasks.filter(({ state }) => state !== 'done').map((each) => `"${each.title}"`);
      const task = taskNamed(
        tasks,
        title,
        `${open.length > 0 ? `Yours are ${named(open)}.` : 'You have none.'} To add one that you were given in a conversation, set "isNew".`,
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
          `Your steward has answered that: ${task.answer}`,
          'Go on with the task, or give a new "question".',
        );
      if (before === undefined || !tasksIn(before).some(({ id }) => id === task.id))
        throw new StewardError(
          'missing',
          `"${task.title}" was taken out of your ${TASKS}, and counts until your steward agrees.`,
          'Put its lines back, or ask your steward to close it.',
        );
      const isNewQuestion = question !== undefined && !isSameTitle(question, task.question ?? '');
      const edits = { ...fields, ...(isNewQuestion && WITHOUT_ANSWER) };
      replaceText(...place, before, withFields(before, new Map([[task.id, edits]])));
    }
    return taskNamed((await queueHere(context, library)).tasks, title, '');
  });
}
