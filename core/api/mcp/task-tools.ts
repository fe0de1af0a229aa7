import { z } from 'zod';
import { formatMistake } from '../../../shared/documents/outline.ts';
import { formatTaskLines } from '../../../shared/documents/tasks/describe.ts';
import { TASK_STATES, TASKS_FILE } from '../../../shared/documents/tasks/task.ts';
import { readLocalQueue, updateTask } from '../../agent/memory/tasks.ts';
import { defineTool, PRIVATE_ONLY_REPLY, session, textArgument } from './tool.ts';

export const taskTools = {
  tasks: defineTool(
    'List your open tasks, with your steward’s answers.',
    { session },
    async ({ context, memory }, { session: kind }) => {
      if (kind !== 'private') return PRIVATE_ONLY_REPLY;
      const { tasks, mistakes } = await readLocalQueue(context, memory);
      const lines = [
        ...tasks.filter(({ state }) => state !== 'done').flatMap(formatTaskLines),
        ...mistakes.map((mistake) => formatMistake(TASKS_FILE, mistake)),
      ];
      return lines.join('\n') || 'You have no open task.';
    },
    true,
  ),

  update_task: defineTool(
    'Update one of your tasks, or add one that you were given. You can only claim a task: it is done once its deliverable is verified or your steward confirms it.',
    {
      task: textArgument(300, 'Its title'),
      state: z
        .enum(TASK_STATES)
        .describe('"waiting" if you need an answer from your steward, "claimed" once you have finished'),
      question: textArgument(1_000, 'With "waiting": what you need to know').optional(),
      note: textArgument(1_000, 'Your progress so far').optional(),
      isNew: z.boolean().optional().describe('True to add a new task'),
      session,
    },
    async ({ context, memory }, update) => {
      const isGroup = update.session !== 'private';
      if (isGroup && !update.isNew) return PRIVATE_ONLY_REPLY;
      const { title, state, needs, verification, unreviewed } = await updateTask(context, memory, update, isGroup);
      const notes = [
        `"${title}" is now ${state}.`,
        verification?.cause,
        needs === 'steward' &&
          (state === 'waiting'
            ? 'Do not ask again: you will get the answer at a heartbeat.'
            : 'Your steward will confirm it.'),
        state === 'claimed' && needs === 'agent' && 'You still need to finish it.',
        unreviewed && 'Other agents see it once your steward has accepted it.',
      ];
      return notes.filter(Boolean).join(' ');
    },
  ),
};
