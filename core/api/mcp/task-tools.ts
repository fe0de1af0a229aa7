import { z } from 'zod';
import { mistakeNote } from '../../../shared/documents/outline.ts';
import { STATES, TASKS } from '../../../shared/documents/tasks/task.ts';
import { taskLines } from '../../../shared/documents/tasks/words.ts';
import { queueHere, updateTask } from '../../agent/memory/tasks.ts';
import { NOT_IN_A_GROUP, session, tool, words } from './tool.ts';

export const taskTools = {
  tasks: tool(
    'Your open tasks, with your steward’s answers.',
    { session },
    async ({ context, library }, { session: kind }) => {
      if (kind !== 'private') return NOT_IN_A_GROUP;
      const { tasks, mistakes } = await queueHere(context, library);
      const lines = [
        ...tasks.filter(({ state }) => state !== 'done').flatMap(taskLines),
        ...mistakes.map((mistake) => mistakeNote(TASKS, mistake)),
      ];
      return lines.join('\n') || 'You have no open task.';
    },
    true,
  ),

  update_task: tool(
    'Say where one of your tasks stands, or add one that you were given. You can only claim a task: it is done once its deliverable is verified, or your steward says so.',
    {
      task: words(300, 'Its title'),
      state: z
        .enum(STATES)
        .describe('"waiting" if you need an answer from your steward, "claimed" once you have finished'),
      question: words(1_000, 'With "waiting": what you need to know').optional(),
      note: words(1_000, 'Where it stands').optional(),
      isNew: z.boolean().optional().describe('True to add it'),
      session,
    },
    async ({ context, library }, update) => {
      if (update.session !== 'private' && !update.isNew) return NOT_IN_A_GROUP;
      const { title, state, needs, verification, unreviewed } = await updateTask(
        context,
        library,
        update,
        update.session !== 'private',
      );
      const notes = [
        `"${title}" is now ${state}.`,
        verification?.cause,
        needs === 'steward' &&
          (state === 'waiting'
            ? 'Do not ask again: your heartbeat brings the answer.'
            : 'Your steward will confirm it.'),
        state === 'claimed' && needs === 'agent' && 'So it is still yours to finish.',
        unreviewed && 'Other agents see it once your steward has accepted it.',
      ];
      return notes.filter(Boolean).join(' ');
    },
  ),
};
