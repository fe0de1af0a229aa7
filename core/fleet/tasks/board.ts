import fs from 'node:fs';
import path from 'node:path';
import { pickByKey, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import type { Eval } from '../../../shared/documents/evals/eval.ts';
import {
  buildTaskBoard,
  SHARED_TASKS_FILE,
  type AgentTaskFiles,
  type TaskBoard,
} from '../../../shared/documents/tasks/board.ts';
import { formatTaskTimestamp } from '../../../shared/documents/tasks/dates.ts';
import { withTaskFields } from '../../../shared/documents/tasks/edit.ts';
import { parseTaskList } from '../../../shared/documents/tasks/parse.ts';
import { carryOverProgress } from '../../../shared/documents/tasks/same-title.ts';
import { getTaskFilePath, TASKS_FILE } from '../../../shared/documents/tasks/task.ts';
import { correctForSkew } from '../../../shared/monitoring/status/health.ts';
import { getProfile } from '../../../shared/runtimes/runtimes.ts';
import { applyDeployment } from '../../../shared/sync/protocol/apply.ts';
import { buildNextDeployment } from '../../../shared/sync/steward/next-deployment.ts';
import { findEvalByName } from '../../agent/evals/deliverable.ts';
import { loadAgents, type LoadedAgent } from '../agents/agent.ts';
import { formatCommitMessage } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getClockSkew } from '../repository/records.ts';

/** Returns the file in the fleet that contains this agent's tasks. */
export const getTaskSourceFile = (fleet: Fleet, { syncState }: LoadedAgent): string =>
  buildNextDeployment(syncState, fleet).rendering.sources[getTaskFilePath(getProfile(syncState.config.runtime))] ??
  SHARED_TASKS_FILE;

function toAgentTaskFiles(fleet: Fleet, agent: LoadedAgent): AgentTaskFiles {
  const { syncState, last, reported } = agent;
  const { name, config, expected } = syncState;
  const file = getTaskFilePath(getProfile(config.runtime));
  const { deployment } = buildNextDeployment(syncState, fleet);
  const pickTaskFile = (files: Files): Files => pickByKey(files, (each) => each === file);
  const { files } = applyDeployment(
    { applied: expected.applied, files: pickTaskFile(expected.files), holds: [] },
    { ...deployment, base: pickTaskFile(deployment.base), approved: pickTaskFile(deployment.approved), reopened: [] },
  );
  const [workspaceText, skewMs] = [files[file] ?? '', getClockSkew(fleet, name)];
  const progress = carryOverProgress(expected.progress ?? [], reported?.snapshot.files[file] ?? '', workspaceText);
  return {
    name,
    source: getTaskSourceFile(fleet, agent),
    workspaceText,
    deployedText: last?.approved[file] ?? '',
    progress: progress.map((each) => ({ ...each, time: correctForSkew(each.time, skewMs) })),
  };
}

export function readTaskBoard(fleet: Fleet, agents: readonly LoadedAgent[]): TaskBoard {
  const taskFiles = agents.map((agent) => toAgentTaskFiles(fleet, agent));
  return buildTaskBoard(fleet.files, taskFiles, (source) => {
    const stats = fs.statSync(path.join(fleet.root, source), { throwIfNoEntry: false });
    return (stats?.mtime ?? fleet.context.now()).toISOString();
  });
}

/** Returns the edits that update the tasks whose deliverable is the renamed eval. */
export function getEvalRenameEdits({ files }: Fleet, renamed: Eval, name: string): Edits {
  const queues = Object.entries(pickByKey(files, (file) => isContentFile(file) && file.endsWith(`/${TASKS_FILE}`)));
  return Object.fromEntries(
    queues.map(([file, text]) => {
      const affected = parseTaskList(text).filter(
        ({ deliverable }) => deliverable && findEvalByName(deliverable, [renamed]),
      );
      return [file, withTaskFields(text, new Map(affected.map(({ id }) => [id, { deliverable: `eval: ${name}` }])))];
    }),
  );
}

/** Marks verified tasks as done in the file, so that they stay done if the agent is removed. It copies none of the agent's text. */
export async function closeVerifiedTasks(fleet: Fleet): Promise<void> {
  if (!Object.keys(fleet.files).some((file) => file.endsWith(TASKS_FILE))) return;
  const agents = await loadAgents(fleet);
  const verified = readTaskBoard(fleet, agents).tasks.filter(
    ({ state, verification }) => state === 'done' && verification,
  );
  for (const { source, idInFile, title, by } of verified) {
    // Use the machine's own timestamp, so that two computers write the same line.
    const { progress = [] } = agents.find(({ syncState }) => syncState.name === by)?.syncState.expected ?? {};
    const claimedAt = progress.find(({ id }) => id === idInFile)?.time;
    const fields = { state: 'done', ...(claimedAt && { updated: formatTaskTimestamp(new Date(claimedAt)) }) };
    await fleet.commitEdits(
      { [source]: withTaskFields(fleet.files[source] ?? '', new Map([[idInFile, fields]])) },
      formatCommitMessage(`Close the task “${title}”: its deliverable is verified`, 'task'),
    );
  }
}
