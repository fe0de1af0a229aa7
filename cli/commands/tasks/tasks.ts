import type { CommandResult } from '../../../core/api/commands/table.ts';
import { collapseSpaces, pluralize } from '../../../shared/base/text/format.ts';
import { formatAgo } from '../../../shared/base/text/time.ts';
import { formatMistake } from '../../../shared/documents/outline.ts';
import { getWorkingAgent } from '../../../shared/documents/tasks/board.ts';
import { hasOpenQuestion } from '../../../shared/documents/tasks/queue.ts';
import type { CliCommand, CommandOutput } from '../../common/command.ts';
import { formatTable } from '../../common/output.ts';

function formatTaskList({ tasks }: CommandResult<'tasks.list'>, now: Date): string[] {
  const rows = tasks.map((task) => {
    const { title, owner, state, since, question, verification, unreviewed, isDeployed } = task;
    const notes = [
      unreviewed && 'Unreviewed.',
      !isDeployed && state !== 'done' && 'Not deployed.',
      question &&
        hasOpenQuestion(task) &&
        collapseSpaces(task.isInherited ? `${task.questionFrom} asked: ${question}` : question),
      verification?.cause,
    ];
    return [
      title,
      owner ?? getWorkingAgent(task) ?? 'anyone',
      state,
      since ? formatAgo(since, now) : '',
      notes.filter(Boolean).join(' '),
    ];
  });
  return rows.length > 0
    ? formatTable([['Task', 'Owner', 'State', 'Last change', ''], ...rows])
    : ['There are no tasks. Add one with `steward task add`.'];
}

const describeTaskEdit = (json: unknown, confirmation: string): CommandOutput => ({
  json,
  lines: `${confirmation} The agent sees this after the next \`steward deploy\`.`,
});

export function addTaskCommands(program: CliCommand): void {
  const group = program.parentCommand('task', 'List and edit the tasks in tasks/ACTIVE.md.', 'steward task list');
  const addTaskCommand = (name: string, description: string): CliCommand =>
    group.fleetCommand(name).description(description).argument('<title>', 'the task’s title');

  group
    .fleetCommand('list')
    .description('List all tasks, with the agents’ progress as of the last pull.')
    .example('steward task list')
    .handle(async (run) => {
      const board = await run.call('tasks.list', { root: run.root });
      const problems = board.mistakes.map(
        (mistake) =>
          ({ kind: 'invalid', message: formatMistake(mistake.source, mistake), next: 'Fix that line.' }) as const,
      );
      return { json: board, lines: formatTaskList(board, run.context.now()), problems };
    });

  addTaskCommand('add', 'Give an agent a task.')
    .requiredOption('--owner <name>', 'the agent')
    .option(
      '--deliverable <what>',
      'what proves it done: a file in the workspace, or "eval: NAME" (default: you confirm it)',
    )
    .option('--note <text>', 'more details for the agent')
    .example('steward task add "Publish the release post" --owner research --deliverable memory/release-post.md')
    .handle(async (run, title: string, options: { owner: string; deliverable?: string; note?: string }) =>
      describeTaskEdit(await run.call('tasks.add', { root: run.root, title, ...options }), 'Added.'),
    );

  addTaskCommand('assign', 'Give a task to another agent.')
    .argument('<owner>', 'the agent')
    .example('steward task assign "Publish the release post" ops')
    .handle(async (run, task: string, owner: string) =>
      describeTaskEdit(await run.call('tasks.assign', { root: run.root, task, owner }), 'Assigned.'),
    );

  addTaskCommand('answer', 'Answer the question of a waiting task.')
    .argument('<text>', 'the answer')
    .option('--question <text>', 'refuse if the question is no longer this text')
    .example('steward task answer "Clear the old exports" "Yes, all from before June."')
    .handle(async (run, task: string, answer: string, { question }: { question?: string }) => {
      const result = await run.call('tasks.answer', { root: run.root, task, answer, question });
      return describeTaskEdit(result, result.question ? `Answered “${collapseSpaces(result.question)}”.` : 'Answered.');
    });

  addTaskCommand('done', 'Mark a task as done, without checking its deliverable.')
    .example('steward task done "Publish the release post"')
    .handle(async (run, task: string) =>
      describeTaskEdit(await run.call('tasks.close', { root: run.root, task }), 'Closed.'),
    );

  addTaskCommand('reopen', 'Send a claimed or finished task back to its agent.')
    .option('--note <text>', 'what is still missing')
    .example('steward task reopen "Publish the release post" --note "The date is wrong."')
    .handle(async (run, task: string, { note }: { note?: string }) =>
      describeTaskEdit(await run.call('tasks.reopen', { root: run.root, task, note }), 'Reopened.'),
    );

  group
    .fleetCommand('clear')
    .description('Remove finished tasks from the file. They stay in the history.')
    .example('steward task clear')
    .handle(async (run) => {
      const result = await run.call('tasks.clear', { root: run.root });
      return { json: result, lines: `Cleared ${pluralize(result.cleared, 'task')}.` };
    });
}
