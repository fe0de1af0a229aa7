// Plans the rollback of an agent's deployments. It changes only the agent's own files, because shared files affect all agents.
import { StewardError } from '../../../shared/base/errors.ts';
import { diffFiles, pickByKey, withEdits, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { getAgentFolder, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { TASKS_FILE } from '../../../shared/documents/tasks/task.ts';
import { revertEdit, type RevertChoice, type RevertConflict } from '../../../shared/review/history/revert.ts';
import { stripHomePrefix } from '../../../shared/runtimes/common/boot/host.ts';
import { getSharedName, isAlwaysShared } from '../../../shared/sync/fleet/render.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import { buildNextDeployment } from '../../../shared/sync/steward/next-deployment.ts';
import { readSentDeployments, type LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';

export interface RollBackPlan {
  readonly edits: Edits;
  readonly conflicts: readonly RevertConflict[];
  /** The shared files that those deployments changed, and that still have the change. */
  readonly sharedLeft: readonly string[];
  /** Whether the newest deployment still contains something that has been undone in the fleet. */
  readonly awaitsDeployment: boolean;
}

export interface RollBackRequest {
  /** `to` is the last good deployment, and `from` is the newest one to undo. */
  readonly to: number;
  readonly from: number;
  readonly getChoice?: (conflict: string) => RevertChoice | undefined;
}

/** One deployment's edits, with paths as in the fleet. */
interface DeploymentStep {
  before: Files;
  readonly after: Files;
}

/** Joins consecutive edits to a file, so that the user is asked about each line only once. */
function joinConsecutiveEdits(steps: readonly DeploymentStep[]): void {
  const lastStepByFile = new Map<string, DeploymentStep>();
  for (const step of steps) {
    for (const file of Object.keys(diffFiles(step.before, step.after))) {
      const last = lastStepByFile.get(file);
      lastStepByFile.set(file, step);
      if (!last || last.after[file] !== step.before[file]) continue;
      step.before = withEdits(step.before, { [file]: last.before[file] ?? null });
      last.before = withEdits(last.before, { [file]: last.after[file] ?? null });
    }
  }
}

function undoSteps(
  steps: readonly DeploymentStep[],
  currentFiles: Files,
  folder: string,
  getChoice: RollBackRequest['getChoice'] = () => undefined,
): Pick<RollBackPlan, 'edits' | 'conflicts'> {
  const inFolder = (files: Files): Files => pickByKey(files, (file) => file.startsWith(folder));
  const conflicts: RevertConflict[] = [];
  let files = inFolder(currentFiles);
  for (const { before, after } of steps.toReversed()) {
    const result = revertEdit({ before: inFolder(before), after: inFolder(after), now: files }, getChoice);
    conflicts.push(...result.conflicts.filter(({ id }) => !conflicts.some((each) => each.id === id)));
    ({ files } = result);
  }
  return { edits: diffFiles(inFolder(currentFiles), files), conflicts };
}

/** Keeps tasks and later edits. It also keeps changes accepted from the agent, because they were live before the deployment. */
export async function planRollBack(
  fleet: Fleet,
  { syncState, deployTip, last }: LoadedAgent,
  { to, from, getChoice }: RollBackRequest,
): Promise<RollBackPlan> {
  const sent = await readSentDeployments(fleet, syncState.name, deployTip, to - 1, from);
  const deployments = sent.filter(({ number }) => number >= to);
  if (deployments.length < 2 || deployments[0]?.number !== to)
    throw new StewardError(
      'missing',
      `${syncState.name} has no deployment number ${to}, or no later deployment to roll back.`,
      'Run `steward status` to see its current deployment.',
    );

  const [agentFolder, { sources }] = [getAgentFolder(syncState.name), buildNextDeployment(syncState, fleet).rendering];
  const toFleetPaths = (files: Files, { shared }: Pick<Deployment, 'shared'> = {}): Files =>
    Object.fromEntries(
      Object.entries(pickByKey(files, (file) => stripHomePrefix(file) !== TASKS_FILE)).map(([file, text]) => {
        if (isAlwaysShared(file) || shared?.includes(file)) return [SHARED_FOLDER + getSharedName(file), text];
        return [sources[file]?.startsWith(agentFolder) ? sources[file] : agentFolder + file, text];
      }),
    );
  const steps = deployments.slice(1).map((deployment, at): DeploymentStep => ({
    before: toFleetPaths(deployment.base, deployments[at]),
    after: toFleetPaths(deployment.approved, deployment),
  }));
  // An agent's own file hides the shared file of the same name. Adding or removing it is not an edit to the shared file.
  for (const step of steps) {
    const sharedCounterparts = Object.keys(diffFiles(step.before, step.after)).flatMap((file) =>
      file.startsWith(agentFolder) ? SHARED_FOLDER + stripHomePrefix(file.slice(agentFolder.length)) : [],
    );
    const hidden = sharedCounterparts.filter((file) => !(file in step.before && file in step.after));
    step.before = withEdits(step.before, Object.fromEntries(hidden.map((file) => [file, step.after[file] ?? null])));
  }
  joinConsecutiveEdits(steps);

  const chooseEarlier = (): RevertChoice => 'earlier';
  const plan = undoSteps(steps, fleet.files, agentFolder, getChoice);
  const deployed = undoSteps(steps, toFleetPaths(last?.approved ?? {}, last), agentFolder, chooseEarlier);
  return {
    ...plan,
    sharedLeft: Object.keys(undoSteps(steps, fleet.files, SHARED_FOLDER, chooseEarlier).edits),
    awaitsDeployment: Object.keys(deployed.edits).some((file) => !(file in plan.edits)),
  };
}
