import { truncate } from '../../base/text/format.ts';
import { formatDuration, getAgeMs, MINUTE_MS } from '../../base/text/time.ts';
import { formatMistake } from '../../documents/outline.ts';
import { getWorkingAgent, isStalled, type BoardTask, type TaskBoard } from '../../documents/tasks/board.ts';
import { hasOpenQuestion } from '../../documents/tasks/queue.ts';
import type { Thresholds } from '../../sync/fleet/thresholds.ts';
import { createAlerts, type Alert, type AlertDraft } from './alert.ts';

function getTaskAlert(task: BoardTask, thresholds: Thresholds, now: Date): AlertDraft | undefined {
  const { id, owner, state, needs, question, verification, agents, isDeployed, since } = task;
  const [title, action] = [`“${truncate(task.title, 200)}”`, { kind: 'task', task: id } as const];
  const waitTime = formatDuration(Math.max(MINUTE_MS, since ? getAgeMs(since, now) : 0));
  if (state === 'done') return undefined;
  if (owner !== undefined && agents.length === 0)
    return {
      kind: 'task-owner',
      about: id,
      tone: 'red',
      label: 'Task not delivered',
      message: `${title} is assigned to “${owner}”, but no agent with that name gets ${task.source}.`,
      next: 'Assign it to another agent with `steward task assign`.',
      action,
    };
  const questionAlert: AlertDraft = {
    kind: 'question',
    about: [id, question],
    message:
      task.isInherited && question
        ? `“${truncate(question, 400)}” ${task.questionFrom} asked this about the task ${title}, before you reassigned it.`
        : `${question ? `“${truncate(question, 400)}” ` : ''}The task ${title} has been waiting for your answer for ${waitTime}.`,
    next: 'Answer with `steward task answer`.',
    action: { kind: 'answer', task: id },
  };
  if (state === 'waiting') return questionAlert;
  if (needs === 'steward')
    return {
      kind: 'task-claimed',
      about: id,
      message: `The agent says that ${title} is finished. Only you can confirm that.`,
      next: 'If it is finished, close it with `steward task done`.',
      action,
    };
  if (isStalled(task, thresholds.stalled, now)) {
    const cause = !isDeployed
      ? ' It has not been deployed.'
      : verification
        ? ` The agent says that it is finished, but that is not verified. ${verification.cause}`
        : '';
    return {
      kind: 'task-stalled',
      about: id,
      message: `${title} has stalled: it has made no progress for ${waitTime}.${cause}`,
      next: isDeployed
        ? 'Check that the agent’s heartbeats are running, or reassign the task with `steward task assign`.'
        : 'Run `steward deploy` to send it.',
      action: isDeployed ? action : { kind: 'deploy' },
    };
  }
  if (hasOpenQuestion(task)) return questionAlert;
  return getWorkingAgent(task) === undefined && agents.length > 1
    ? {
        kind: 'task-owner',
        about: id,
        message: `${title} has no owner, so every agent is asked to do it.`,
        next: 'Assign an owner with `steward task assign`.',
        action,
      }
    : undefined;
}

export function getTaskAlerts({ tasks, mistakes }: TaskBoard, thresholds: Thresholds, now: Date): Alert[] {
  const fileAlerts = mistakes.map(({ source, ...mistake }): AlertDraft => ({
    kind: 'task-file',
    about: [source, mistake.message],
    message: formatMistake(source, mistake),
    next: 'Fix that line, then run `steward deploy`.',
    action: { kind: 'open', file: source, line: mistake.line },
  }));
  return [
    ...createAlerts(undefined, fileAlerts),
    ...tasks.flatMap((task) => createAlerts(getWorkingAgent(task), [getTaskAlert(task, thresholds, now) ?? []].flat())),
  ];
}
