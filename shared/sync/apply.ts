import type { Files } from '../files/paths.ts';
import type { Deployment } from './deployment.ts';
import { isAlreadyIn, settle, verdictsImpliedBy, type Hold } from './holds.ts';
import { filesOf, holdsOf, mergeFiles, type FileMerge } from './merge-files.ts';

/** The approved text with the agent's undecided changes laid over it. No file here holds the boot block. */
export interface Workspace {
  /** The number of the last deployment taken in; 0 before the first. */
  readonly applied: number;
  readonly files: Files;
  readonly holds: readonly Hold[];
}

export interface Overlay {
  readonly merges: readonly FileMerge[];
  /** The holds from before this deployment that it leaves open. */
  readonly holds: readonly Hold[];
}

export function layOver(workspace: Workspace, deployment: Deployment): Overlay {
  const { base, approved } = deployment;
  // A workspace that has had no deployment did not delete the files that it lacks: it never had them.
  const work = workspace.applied === 0 ? { ...base, ...workspace.files } : workspace.files;
  const verdicts = [...deployment.verdicts, ...workspace.holds.flatMap(verdictsImpliedBy)];
  const merges = mergeFiles({ base, work, approved }, { verdicts });

  const newPaths = new Map(merges.map(({ paths }) => [paths.base, paths.approved]));
  // A rejection misses a line that the agent has since moved to another section. Undoing it then has nothing to bring back.
  const reopened = deployment.reopened.filter(
    (hold) => !isAlreadyIn(hold, merges.find(({ path }) => path === hold.path)?.text),
  );
  const holds = [...workspace.holds, ...reopened].flatMap((hold) => {
    const path = newPaths.get(hold.path) ?? hold.path;
    return settle({ ...hold, path }, deployment.verdicts, approved[path]) ?? [];
  });
  return { merges, holds };
}

/** What a machine does with one deployment. The steward runs the same function to predict it. */
export function apply(workspace: Workspace, deployment: Deployment): Workspace {
  const { merges, holds } = layOver(workspace, deployment);
  const origin = `deployment ${deployment.number}`;
  return {
    applied: deployment.number,
    files: filesOf(merges),
    holds: [...holds, ...merges.flatMap((file) => holdsOf(file, origin))],
  };
}

/** The newest deployment as a joining machine takes it: against the imported files, with no verdict on what it never wrote. */
export const asJoining = (deployment: Deployment): Deployment => ({
  ...deployment,
  base: deployment.imported,
  verdicts: [],
  reopened: [],
});
