import { z } from 'zod';
import { formatHeartbeat } from '../../../shared/documents/tasks/describe.ts';
import { AgentMemory } from '../../agent/memory/agent-memory.ts';
import { readLocalQueue } from '../../agent/memory/tasks.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { readTaskBoard } from '../../fleet/tasks/board.ts';
import { addTask, answerTask, assignTask, clearDoneTasks, closeTask, reopenTask } from '../../fleet/tasks/edit.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const limitedText = (label: string, maxLength: number): z.ZodString =>
  z.string().trim().min(1, `${label} is empty`).max(maxLength, `${label} is over ${maxLength} characters`);
const task = limitedText('The title', 300);
const note = limitedText('The note', 2_000).optional();

export const taskCommands = {
  'tasks.list': fleetQuery({}, async (fleet) => readTaskBoard(fleet, await loadAgents(fleet))),
  'tasks.add': fleetEdit(
    { title: task, owner: z.string(), deliverable: limitedText('The deliverable', 500).optional(), note },
    addTask,
  ),
  'tasks.assign': fleetEdit({ task, owner: z.string() }, assignTask),
  'tasks.answer': fleetEdit(
    { task, answer: limitedText('The answer', 4_000), question: z.string().optional() },
    answerTask,
  ),
  'tasks.close': fleetEdit({ task }, closeTask),
  'tasks.reopen': fleetEdit({ task, note }, reopenTask),
  'tasks.clear': fleetEdit({}, clearDoneTasks),

  /** Runs on the agent's machine. `text` is null only if the agent has nothing to do. */
  'tasks.heartbeat': command(z.object({ workspace: z.string() }), async (context, { workspace }) => {
    const queue = await readLocalQueue(context, AgentMemory.open(context, workspace));
    const tasks = queue.tasks.filter(({ needs }) => needs === 'agent');
    return { text: formatHeartbeat(queue) ?? null, tasks, mistakes: queue.mistakes };
  }),
};
