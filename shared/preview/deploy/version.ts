// Hashes what a plan shows, so that a deployment can be refused if it differs from the plan that the user saw.
import { diffFiles } from '../../base/paths/files.ts';
import { shortHash } from '../../base/text/hash.ts';
import { getDeploymentSettings, type Deployment } from '../../sync/protocol/deployment.ts';
import { buildFileDifference } from '../../sync/steward/difference.ts';
import type { DeployProblem } from './check.ts';

/** An agent's notes keep being recorded, which must not make a plan outdated. So only their changed lines count. */
function getHashedEdit(deployment: Deployment, path: string): unknown {
  const { base, approved, reviewed } = deployment;
  if (reviewed.includes(path)) return [base[path], approved[path]];
  const { kind, lines } = buildFileDifference(path, base[path], approved[path], false, Infinity);
  const changed = lines.filter(({ mark }) => mark === 'added' || mark === 'removed');
  return [kind, changed.map(({ mark, spans }) => [mark, spans.map(({ text }) => text).join('')])];
}

/** Covers what a deployment changes, but not its number or what the agent has written in the meantime. It needs `withReach`. */
export function hashDeploymentContent(deployment: Deployment): string {
  const { base, approved, verdicts, reopened } = deployment;
  const edits = Object.keys(diffFiles(base, approved))
    .toSorted()
    .map((path) => [path, getHashedEdit(deployment, path)]);
  // Recording a note also settles the texts that its machine saved before a rewrite. That changes no file.
  const rejections = verdicts.filter(
    ({ hold, kind, path }) => hold === undefined || kind === 'unwipe' || deployment.reviewed.includes(path),
  );
  return shortHash(edits, rejections, reopened, getDeploymentSettings(deployment));
}

/** The hash of the next deployment, if nothing is edited after this one. */
export const hashContentAfterSending = (deployment: Deployment): string =>
  hashDeploymentContent({ ...deployment, base: deployment.approved, verdicts: [], reopened: [] });

export const getAgentPlanVersion = (deployment: Deployment, problems: readonly DeployProblem[]): string =>
  shortHash(
    hashDeploymentContent(deployment),
    problems.map(({ message }) => message),
  );

export const getPlanVersion = (plans: readonly { readonly name: string; readonly version: string }[]): string =>
  shortHash(plans.map(({ name, version }) => `${name} ${version}`).toSorted());
