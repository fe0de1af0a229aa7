import { once } from '../../base/memoize.ts';
import { upgradeRejectedEdits } from '../merge/format-1.ts';
import { getImpliedRejections, isAlreadyApplied, settleHeldChange, type HeldChange } from '../merge/held-changes.ts';
import { findOpenWipes, isHeldWipe, withWipesUndone, type OpenWipe } from '../merge/held-wipes.ts';
import { collectHeldChanges, getMergedFiles, mergeFiles, type FileMerge } from '../merge/merge-files.ts';
import { getPatchTexts } from '../merge/patch.ts';
import { findRenames } from '../merge/renames.ts';
import type { Deployment } from './deployment.ts';
import type { Snapshot } from './snapshot.ts';

/** The approved text with the agent's undecided changes on top. Its files do not contain the boot block. */
export type SyncedWorkspace = Pick<Snapshot, 'applied' | 'files' | 'holds'>;

export interface DeploymentMerge {
  readonly merges: readonly FileMerge[];
  /** The earlier held changes and wipes that this deployment does not resolve. */
  readonly holds: readonly HeldChange[];
  readonly wipes: readonly OpenWipe[];
}

export function mergeDeployment(workspace: SyncedWorkspace, deployment: Deployment): DeploymentMerge {
  const { base, approved } = deployment;
  // Before its first deployment, a workspace has not deleted the files that it lacks: it never had them.
  const files = workspace.applied === 0 ? { ...base, ...workspace.files } : workspace.files;
  const all = [...workspace.holds, ...deployment.reopened];
  const oldPaths = once(() => new Map([...findRenames(base, files)].map(([from, to]) => [to, from])));
  const rejections = upgradeRejectedEdits(deployment.verdicts, ({ path, hold }) => {
    const held = all.find(({ id }) => id === hold);
    return held ? getPatchTexts(held) : [base[path] ?? base[oldPaths().get(path) ?? path], files[path]];
  });

  const wipes = all.filter(isHeldWipe);
  // The steward may have rejected a held change that was predicted but never arose. Its lines are then in the file.
  const onFiles = rejections.filter(
    ({ hold, kind }) => hold === undefined || (kind === 'add' && !all.some(({ id }) => id === hold)),
  );
  const merges = mergeFiles(
    { base, work: withWipesUndone(files, wipes, rejections), approved },
    { rejections: [...onFiles, ...workspace.holds.flatMap(getImpliedRejections)] },
  );

  const newPaths = new Map(merges.map(({ paths }) => [paths.base, paths.approved]));
  // The agent may have written a rejected line again. Undoing the rejection then has nothing to restore.
  const isLiveAgain = (hold: HeldChange): boolean =>
    deployment.reopened.includes(hold) && isAlreadyApplied(hold, merges.find(({ path }) => path === hold.path)?.text);
  const holds = all.flatMap((hold) => {
    if (isHeldWipe(hold) || isLiveAgain(hold)) return [];
    const path = newPaths.get(hold.path) ?? hold.path;
    return settleHeldChange({ ...hold, path }, rejections, approved[path]) ?? [];
  });
  return { merges, holds, wipes: findOpenWipes(wipes, merges, rejections) };
}

/** What a machine does with one deployment. The steward runs the same function to predict it. */
export function applyDeployment(workspace: SyncedWorkspace, deployment: Deployment): SyncedWorkspace {
  const { merges, holds, wipes } = mergeDeployment(workspace, deployment);
  const origin = `deployment ${deployment.number}`;
  const openWipes = wipes.flatMap(({ hold, lost }) => (lost.length > 0 ? hold : []));
  const conflicts = merges.flatMap((file) => collectHeldChanges(file, origin));
  return { applied: deployment.number, files: getMergedFiles(merges), holds: [...holds, ...openWipes, ...conflicts] };
}

/** Adapts a deployment for a machine that joins: its base is the imported files, and it has no rejections. */
export const toJoinDeployment = (deployment: Deployment): Deployment => ({
  ...deployment,
  base: deployment.imported,
  verdicts: [],
  reopened: [],
  reasons: undefined,
});
