import { useState, type ReactNode } from 'react';
import { problemOf } from '../../shared/base/errors.ts';
import { agentOn, SHARED_TASKS } from '../../shared/documents/tasks/board.ts';
import { call } from '../api/client.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { refresh, type Fleet } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { LinesField } from '../ui/Field.tsx';
import { openDeployDialog } from './DeployDialog.tsx';

type ReplyKind = 'answer' | 'reopen';

/** It leads on to Deploy, since the agent waits until then. */
function ReplyDialog({ fleet: { root, board }, id, way }: { fleet: Fleet; id: string; way: ReplyKind }): ReactNode {
  // As it was when the dialog opened: a pull must not take the question away from under the answer.
  const [task, setTask] = useState(() => board.tasks.find((each) => each.id === id));
  const [text, setText] = useState('');
  if (!task) return null;
  const question = task.question ?? '';
  async function answer(): Promise<void> {
    try {
      await call('tasks.answer', { root, task: id, answer: text, question });
    } catch (error) {
      if (problemOf(error).kind === 'outdated')
        setTask((await call('tasks.list', { root })).tasks.find((each) => each.id === id) ?? task);
      throw error;
    }
  }
  async function send(): Promise<void> {
    await (way === 'answer' ? answer() : call('tasks.reopen', { root, task: id, note: text.trim() || undefined }));
    await refresh();
    openDeployDialog();
  }
  return (
    <Dialog
      title={task.title}
      onClose={closeDialog}
      submit={{ label: way === 'answer' ? 'Answer, then deploy…' : 'Reopen, then deploy…', work: send }}
    >
      {way === 'answer' && (
        <p className="quoted task-text">
          {task.question
            ? `${task.questionFrom ?? agentOn(task) ?? 'An agent'} asks: “${task.question}”`
            : 'It is waiting, and has not said on what.'}
        </p>
      )}
      <LinesField
        label={way === 'answer' ? 'Your answer' : 'What is still lacking'}
        optional={way === 'reopen'}
        hint={`${way === 'answer' ? 'It and the question go' : 'It goes'} into ${task.source}${task.source === SHARED_TASKS ? ', which all agents can read' : ''}.`}
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}

export const openReplyDialog = (task: string, way: ReplyKind): void =>
  openFleetDialog((fleet) => <ReplyDialog fleet={fleet} id={task} way={way} />);
