import { useState, type ReactNode } from 'react';
import { toProblem } from '../../shared/base/errors.ts';
import { getWorkingAgent, SHARED_TASKS_FILE } from '../../shared/documents/tasks/board.ts';
import { callCommand } from '../api/client.ts';
import { openFleetDialog } from '../state/dialog.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextAreaField } from '../ui/Field.tsx';
import { openDeployDialog } from './DeployDialog.tsx';

type ReplyKind = 'answer' | 'reopen';

interface TaskReplyDialogProps {
  readonly fleet: FleetProject;
  readonly id: string;
  readonly kind: ReplyKind;
}

/** Opens Deploy afterwards, because the agent gets the reply only with a deployment. */
function TaskReplyDialog({ fleet: { root, board }, id, kind }: TaskReplyDialogProps): ReactNode {
  // Keep the task as it was when the dialog opened, so that a pull cannot change the question during the answer.
  const [task, setTask] = useState(() => board.tasks.find((each) => each.id === id));
  const [text, setText] = useState('');
  if (!task) return null;
  const question = task.question ?? '';
  async function answer(): Promise<void> {
    try {
      await callCommand('tasks.answer', { root, task: id, answer: text, question });
    } catch (error) {
      if (toProblem(error).kind === 'outdated')
        setTask((await callCommand('tasks.list', { root })).tasks.find((each) => each.id === id) ?? task);
      throw error;
    }
  }
  async function send(): Promise<void> {
    await (kind === 'answer'
      ? answer()
      : callCommand('tasks.reopen', { root, task: id, note: text.trim() || undefined }));
    await refreshProject();
    openDeployDialog();
  }
  return (
    <Dialog
      title={task.title}
      submit={{ label: kind === 'answer' ? 'Answer, then deploy…' : 'Reopen, then deploy…', work: send }}
    >
      {kind === 'answer' && (
        <p className="quoted task-text">
          {task.question
            ? `${task.questionFrom ?? getWorkingAgent(task) ?? 'An agent'} asks: “${task.question}”`
            : 'The agent is waiting, but has not said for what.'}
        </p>
      )}
      <TextAreaField
        label={kind === 'answer' ? 'Your answer' : 'What is still missing'}
        optional={kind === 'reopen'}
        hint={`${kind === 'answer' ? 'The question and your answer are' : 'This note is'} saved in ${task.source}${task.source === SHARED_TASKS_FILE ? ', which all agents can read' : ''}.`}
        value={text}
        onChange={setText}
      />
    </Dialog>
  );
}

export const openTaskReplyDialog = (task: string, kind: ReplyKind): void =>
  openFleetDialog((fleet) => <TaskReplyDialog fleet={fleet} id={task} kind={kind} />);
