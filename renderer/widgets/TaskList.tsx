import './tasks.css';
import { Check, Ellipsis, FileText, Inbox, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, isSameTitle } from '../../shared/base/text/format.ts';
import { getWorkingAgent, isStalled, type BoardTask } from '../../shared/documents/tasks/board.ts';
import { getStewardNote, hasOpenQuestion } from '../../shared/documents/tasks/queue.ts';
import { TASK_STATE_LABELS, type TaskState } from '../../shared/documents/tasks/task.ts';
import { resolveThresholds } from '../../shared/sync/fleet/thresholds.ts';
import { openTaskReplyDialog } from '../dialogs/TaskReplyDialog.tsx';
import { runWithUndo, type FleetProject } from '../state/project.ts';
import { openInbox } from '../state/review.ts';
import { openFileAtLine, useRoute } from '../state/route.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Select, toNameOptions } from '../ui/Select.tsx';
import { TimeAgo, useNow } from '../ui/time.tsx';
import { useShowMore } from '../ui/use-show-more.tsx';

const INITIAL_ROWS = 25;

function StateBadge({ task: { state, needs }, hasStalled }: { task: BoardTask; hasStalled: boolean }): ReactNode {
  if (hasStalled) return <Badge tone="red">Stalled</Badge>;
  return (
    <Badge tone={state === 'done' ? 'green' : needs === 'steward' ? 'amber' : 'grey'}>{TASK_STATE_LABELS[state]}</Badge>
  );
}

const SINCE_LABELS: Record<TaskState, string> = {
  todo: 'Assigned',
  doing: 'Last updated',
  waiting: 'Asked',
  claimed: 'Reported done',
  done: 'Closed',
};

function Quote({ label, text }: { label: string; text: string | false | undefined }): ReactNode {
  return (
    text && (
      <p className="quoted task-text">
        <span className="muted">{label}:</span> {text}
      </p>
    )
  );
}

function TaskMessages({ task }: { task: BoardTask }): ReactNode {
  const { question, questionFrom, answer, answerFor, agentNote, isAnswerInherited } = task;
  const agent = getWorkingAgent(task) ?? 'An agent';
  return (
    <>
      <Quote label={task.unreviewed ? 'Note' : 'Your note'} text={getStewardNote(task)} />
      <Quote label={`${agent}’s note`} text={agentNote} />
      <Quote
        label={`${questionFrom ?? agent} asked`}
        text={(answer !== undefined || hasOpenQuestion(task)) && question}
      />
      <Quote label={isAnswerInherited ? `Your answer to ${answerFor}` : 'Your answer'} text={answer} />
    </>
  );
}

const scrollToRow = (row: HTMLElement | null): void => row?.scrollIntoView({ block: 'center' });

function TaskRow({ fleet: { root, members, thresholds }, task }: { fleet: FleetProject; task: BoardTask }): ReactNode {
  const { id, title, state, owner, since, deliverable, verification, unreviewed, isDeployed, source, line, by } = task;
  const isChosen = useRoute((route) => route.task === id);
  const hasStalled = isStalled(task, resolveThresholds(thresholds).stalled, useNow());
  const close = (): void => runWithUndo('tasks.close', { root, task: id }, 'The task is closed.');
  const assign = (name: string): void =>
    runWithUndo(
      'tasks.assign',
      { root, task: id, owner: name },
      `The task is assigned to ${name} from the next deployment.`,
    );
  const ownerName = members.find(({ name }) => isSameTitle(name, owner ?? ''))?.name;
  const owners = toNameOptions(members);

  return (
    <li aria-label={title} className={isChosen ? 'task chosen' : 'task'} ref={isChosen ? scrollToRow : undefined}>
      <span className="lead">
        <StateBadge task={task} hasStalled={hasStalled} />
      </span>
      <div className="grow">
        <strong>{title}</strong> {unreviewed && <Badge tone="amber">Added by {by}, unreviewed</Badge>}{' '}
        {!isDeployed && state !== 'done' && <Badge tone="grey">Not deployed</Badge>}
        <p className="muted">
          {since && (
            <>
              {SINCE_LABELS[state]} <TimeAgo time={since} />
            </>
          )}
          {by && !owner && ` by ${by}`}
          {deliverable && (
            <>
              {' '}
              · deliverable <code>{deliverable}</code>
            </>
          )}
          {verification && ` · ${verification.cause}`}
        </p>
        {state !== 'done' && <TaskMessages task={task} />}
      </div>
      <div className="cluster steps">
        {hasOpenQuestion(task) && (
          <Button look="primary" onClick={() => openTaskReplyDialog(id, 'answer')}>
            Answer…
          </Button>
        )}
        {state === 'claimed' && (
          <Button icon={Check} onClick={close}>
            Confirm
          </Button>
        )}
        {state === 'done' ? (
          <span className="muted">{owner}</span>
        ) : (
          <Select
            label="Owner"
            value={ownerName ?? ''}
            options={ownerName ? owners : [['', owner ?? 'Anyone'], ...owners]}
            onChange={assign}
          />
        )}
        <Menu
          trigger={<IconButton icon={Ellipsis} label="More" />}
          entries={[
            state !== 'done' && { icon: Check, label: 'Close it', run: close },
            state !== 'todo' && {
              icon: Undo2,
              label: state === 'done' ? 'Reopen…' : 'Send it back…',
              run: () => openTaskReplyDialog(id, 'reopen'),
            },
            unreviewed
              ? { icon: Inbox, label: 'Review it', run: () => openInbox(by ?? '') }
              : { icon: FileText, label: 'Edit it in the file', run: () => openFileAtLine(source, line) },
          ]}
        />
      </div>
    </li>
  );
}

interface Props {
  readonly fleet: FleetProject;
  readonly title: string;
  readonly tasks: readonly BoardTask[];
  readonly children?: ReactNode;
}

/** `children` is shown beside the title. */
export function TaskList({ fleet, title, tasks, children }: Props): ReactNode {
  const chosen = useRoute((route) => route.task);
  const chosenIndex = tasks.findIndex(({ id }) => id === chosen);
  const [shown, more] = useShowMore(tasks, INITIAL_ROWS, chosenIndex);
  if (tasks.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="cluster">
        <h2 className="grow">
          {title} <span className="muted">{formatNumber(tasks.length)}</span>
        </h2>
        {children}
      </div>
      <ul className="records">
        {shown.map((task) => (
          <TaskRow key={task.id} fleet={fleet} task={task} />
        ))}
      </ul>
      {more}
    </section>
  );
}
