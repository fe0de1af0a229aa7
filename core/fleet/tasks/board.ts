import fs from 'node:fs';
import path from 'node:path';
import { isCurated } from '../../../shared/base/paths/fleet-layout.ts';
import { pickFiles, type Edits, type Files } from '../../../shared/base/paths/paths.ts';
import type { Eval } from '../../../shared/documents/evals/eval.ts';
import { boardOf, SHARED_TASKS, type Board, type Worker } from '../../../shared/documents/tasks/board.ts';
import { stampOf } from '../../../shared/documents/tasks/dates.ts';
import { withFields } from '../../../shared/documents/tasks/edit.ts';
import { carriedOver } from '../../../shared/documents/tasks/namesakes.ts';
import { tasksIn } from '../../../shared/documents/tasks/parse.ts';
import { taskFileOf, TASKS } from '../../../shared/documents/tasks/task.ts';
import { corrected } from '../../../shared/monitoring/status/health.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { apply } from '../../../shared/sync/protocol/apply.ts';
import { unsentFor } from '../../../shared/sync/steward/steward.ts';
import { evalNamedBy } from '../../agent/evals/deliverable.ts';
import { loadAgents, type Agent } from '../agents/agent.ts';
import { labelled } from '../repository/actions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { skewIn } from '../repository/records.ts';

/** Returns the file in the fleet that contains this agent's tasks. */
export const taskSourceOf = (fleet: Fleet, { standing }: Agent): string =>
  unsentFor(standing, fleet).rendering.sources[taskFileOf(profileFor(standing.config.runtime))] ?? SHARED_TASKS;

function workerOf(fleet: Fleet, agent: Agent): Worker {
  const { standing, last, reported } = agent;
  const { name, config, expected } = standing;
  const file = taskFileOf(profileFor(config.runtime));
  const { deployment } = unsentFor(standing, fleet);
  const only = (files: Files): Files => pickFiles(files, (each) => each === file);
  const { files } = apply(
    { applied: expected.applied, files: only(expected.files), holds: [] },
    { ...deployment, base: only(deployment.base), approved: only(deployment.approved), reopened: [] },
  );
  const [own, skewMs] = [files[file] ?? '', skewIn(fleet, name)];
  const progress = carriedOver(expected.progress ?? [], reported?.snapshot.files[file] ?? '', own);
  return {
    name,
    source: taskSourceOf(fleet, agent),
    own,
    sent: last?.approved[file] ?? '',
    progress: progress.map((each) => ({ ...each, time: corrected(each.time, skewMs) })),
  };
}

export const readBoard = (fleet: Fleet, agents: readonly Agent[]): Board =>
  boardOf(
    fleet.files,
    agents.map((agent) => workerOf(fleet, agent)),
    (source) =>
      (
        fs.statSync(path.join(fleet.root, source), { throwIfNoEntry: false })?.mtime ?? fleet.context.now()
      ).toISOString(),
  );

/** Returns the edits that update the tasks whose deliverable is the renamed eval. */
export function followingEval({ files }: Fleet, renamed: Eval, name: string): Edits {
  const queues = Object.entries(pickFiles(files, (file) => isCurated(file) && file.endsWith(`/${TASKS}`)));
  return Object.fromEntries(
    queues.map(([file, text]) => {
      const naming = tasksIn(text).filter(({ deliverable }) => deliverable && evalNamedBy(deliverable, [renamed]));
      return [file, withFields(text, new Map(naming.map(({ id }) => [id, { deliverable: `eval: ${name}` }])))];
    }),
  );
}

/** Marks verified tasks as done in the file, so that they stay done if the agent is removed. It copies none of the agent's text. */
export async function closeVerified(fleet: Fleet): Promise<void> {
  if (!Object.keys(fleet.files).some((file) => file.endsWith(TASKS))) return;
  const agents = await loadAgents(fleet);
  const verified = readBoard(fleet, agents).tasks.filter(({ state, verification }) => state === 'done' && verification);
  for (const { source, idInFile, title, by } of verified) {
    // Use the machine's own timestamp, so that two computers write the same line.
    const { progress = [] } = agents.find(({ standing }) => standing.name === by)?.standing.expected ?? {};
    const claimedAt = progress.find(({ id }) => id === idInFile)?.time;
    const fields = { state: 'done', ...(claimedAt && { updated: stampOf(new Date(claimedAt)) }) };
    await fleet.change(
      { [source]: withFields(fleet.files[source] ?? '', new Map([[idInFile, fields]])) },
      labelled(`Close the task “${title}”: its deliverable is verified`, 'task'),
    );
  }
}
