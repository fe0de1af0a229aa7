// Describes tasks for an agent.
import { pluralize } from '../../base/text/format.ts';
import { formatMistake } from '../outline.ts';
import { getStewardNote, hasOpenQuestion, type QueuedTask, type TaskQueue } from './queue.ts';
import { TASKS_FILE } from './task.ts';

export const HEARTBEAT_OK = 'HEARTBEAT_OK';

function formatQuestionAndAnswer(task: QueuedTask): (string | false | undefined)[] {
  const { question, questionFrom, answer, answerFor, isInherited, isAnswerInherited } = task;
  const asker = isInherited ? `Another agent, ${questionFrom},` : 'You';
  return [
    question && (answer ?? hasOpenQuestion(task)) && `${asker} asked: ${question}`,
    isInherited && hasOpenQuestion(task) && 'Your steward has not answered that yet.',
    answer && `Your steward answered${isAnswerInherited ? ` ${answerFor}` : ''}: ${answer}`,
    isAnswerInherited && 'That answer was not given to you. Ask before you rely on it.',
  ];
}

export function formatTaskLines(task: QueuedTask): string[] {
  const { title, state, owner, deliverable, agentNote, verification, needs } = task;
  const note = getStewardNote(task);
  const details = [
    owner === undefined && 'It has no owner. Before you start, check that no other agent is working on it.',
    deliverable && `Deliverable: ${deliverable}`,
    verification?.outcome === 'lacking' && `Your claim failed its check. ${verification.cause}`,
    ...formatQuestionAndAnswer(task),
    needs === 'steward' && 'It is waiting for your steward. Do not ask again.',
    note && `Note: ${note}`,
    agentNote && `Your note: ${agentNote}`,
  ];
  return [`- ${title} (${state})`, ...details.flatMap((line) => (line ? `  ${line.replaceAll('\n', '\n    ')}` : []))];
}

/** A runtime takes HEARTBEAT_OK in a heartbeat's output to mean "nothing to do", so a task's title must not contain it. */
export const escapeHeartbeatOk = (text: string): string => text.replace(new RegExp(HEARTBEAT_OK, 'gi'), 'heartbeat OK');

/** Undefined if nothing needs the agent. */
export function formatHeartbeat({ tasks, mistakes }: TaskQueue): string | undefined {
  const due = tasks.filter(({ needs }) => needs === 'agent');
  const lines: string[] = [];
  if (due.length > 0)
    lines.push(
      `${pluralize(due.length, 'task needs', 'tasks need')} you:`,
      due.flatMap(formatTaskLines).join('\n'),
      `Work on them now. Update each one’s state with the update_task tool, or in ${TASKS_FILE}: doing, waiting (with your question) or claimed.`,
    );
  if (mistakes.length > 0) lines.push('The task file has errors that may hide a task:');
  lines.push(...mistakes.slice(0, 20).map((mistake) => formatMistake(TASKS_FILE, mistake)));
  return lines.length > 0 ? escapeHeartbeatOk(lines.join('\n')) : undefined;
}
