import { FileText, ListChecks, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import { formatMistake } from '../../../shared/documents/outline.ts';
import { SHARED_TASKS_FILE } from '../../../shared/documents/tasks/board.ts';
import { openAddTaskDialog } from '../../dialogs/AddTaskDialog.tsx';
import { openDeployDialog } from '../../dialogs/DeployDialog.tsx';
import { runWithUndo, type FleetProject } from '../../state/project.ts';
import { openFileAtLine } from '../../state/route.ts';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Note } from '../../ui/Note.tsx';
import { NoAgents } from '../../widgets/NoAgents.tsx';
import { TaskList } from '../../widgets/TaskList.tsx';

export function TasksScreen({ fleet }: { fleet: FleetProject }): ReactNode {
  const { root, members, paths } = fleet;
  const { tasks, mistakes } = fleet.board;
  const open = tasks
    .filter(({ state }) => state !== 'done')
    .toSorted((a, b) => (a.since ?? '').localeCompare(b.since ?? ''));
  const undeployedCount = open.filter(({ isDeployed, agents }) => !isDeployed && agents.length > 0).length;
  const clear = (): void =>
    runWithUndo('tasks.clear', { root }, ({ cleared }) => `Cleared ${pluralize(cleared, 'task')}. History keeps them.`);

  return (
    <div className="pane">
      <header className="bar">
        <h1>Tasks</h1>
        <span className="muted grow">{formatNumber(open.length)} open</span>
        {paths.includes(SHARED_TASKS_FILE) && (
          <Button icon={FileText} onClick={() => openFileAtLine(SHARED_TASKS_FILE, 1)}>
            Open the task file
          </Button>
        )}
        {members.length > 0 && (
          <Button icon={Plus} onClick={openAddTaskDialog}>
            Add a task
          </Button>
        )}
      </header>
      {mistakes.slice(0, 5).map((mistake) => (
        <Note key={`${mistake.source} ${mistake.line} ${mistake.message}`} tone="red" banner>
          {formatMistake(mistake.source, mistake)}{' '}
          <LinkButton onClick={() => openFileAtLine(mistake.source, mistake.line)}>Open the line</LinkButton>
        </Note>
      ))}
      {undeployedCount > 0 && (
        <Note tone="amber" banner>
          Your latest changes to {pluralize(undeployedCount, 'task')} are not deployed.{' '}
          <LinkButton onClick={openDeployDialog}>Deploy them…</LinkButton>
        </Note>
      )}
      {members.length === 0 && <NoAgents icon={ListChecks} />}
      {members.length > 0 && tasks.length === 0 && (
        <EmptyState icon={ListChecks} title="No tasks yet">
          <p>
            An agent is reminded of its tasks at each heartbeat until they are done. You get an alert if a task stalls.
          </p>
          <Button look="primary" icon={Plus} onClick={openAddTaskDialog}>
            Add the first task
          </Button>
        </EmptyState>
      )}
      {members.length > 0 && tasks.length > 0 && (
        <div className="page">
          <TaskList fleet={fleet} title="Waiting for you" tasks={open.filter(({ needs }) => needs === 'steward')} />
          <TaskList
            fleet={fleet}
            title="Waiting for the agents"
            tasks={open.filter(({ needs }) => needs !== 'steward')}
          />
          <TaskList fleet={fleet} title="Done" tasks={tasks.filter(({ state }) => state === 'done')}>
            <Button look="quiet" onClick={clear}>
              Clear them
            </Button>
          </TaskList>
        </div>
      )}
    </div>
  );
}
