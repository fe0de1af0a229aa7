import { once } from '../../base/memoize.ts';
import type { Files } from '../../base/paths/paths.ts';
import { upgraded } from '../merge/format-1.ts';
import { isAlreadyIn, settle, verdictsImpliedBy, type Hold } from '../merge/holds.ts';
import { filesOf, holdsOf, mergeFiles, type FileMerge } from '../merge/merge-files.ts';
import { sidesOf } from '../merge/patch.ts';
import { findRenames } from '../merge/renames.ts';
import { isWipe, openWipes, withWipesUndone, type OpenWipe } from '../merge/wipes.ts';
import type { Deployment } from './deployment.ts';

/** The approved text with the agent's undecided changes laid over it. No file here holds the boot block. */
export interface Workspace {
  /** The number of the last deployment taken in; 0 before the first. */
  readonly applied: number;
  readonly files: Files;
  readonly holds: readonly Hold[];
}

export interface Overlay {
  readonly merges: readonly FileMerge[];
  /** The holds from before this deployment that it leaves open, and the same for wipes. */
  readonly holds: readonly Hold[];
  readonly wipes: readonly OpenWipe[];
}

export function layOver(workspace: Workspace, deployment: Deployment): Overlay {
  const { base, approved } = deployment;
  // A workspace that has had no deployment did not delete the files that it lacks: it never had them.
  const files = workspace.applied === 0 ? { ...base, ...workspace.files } : workspace.files;
  const all = [...workspace.holds, ...deployment.reopened];
  const oldPaths = once(() => new Map([...findRenames(base, files)].map(([from, to]) => [to, from])));
  const verdicts = upgraded(deployment.verdicts, ({ path, hold }) => {
    const held = all.find(({ id }) => id === hold);
    return held ? sidesOf(held) : [base[path] ?? base[oldPaths().get(path) ?? path], files[path]];
  });

  const wipes = all.filter(isWipe);
  // A hold that was only predicted may not have arisen, and then the agent's lines are still in the file.
  const onFiles = verdicts.filter(
    ({ hold, kind }) => hold === undefined || (kind === 'add' && !all.some(({ id }) => id === hold)),
  );
  const merges = mergeFiles(
    { base, work: withWipesUndone(files, wipes, verdicts), approved },
    { verdicts: [...onFiles, ...workspace.holds.flatMap(verdictsImpliedBy)] },
  );

  const newPaths = new Map(merges.map(({ paths }) => [paths.base, paths.approved]));
  // The agent may have written a rejected line again. Undoing the rejection then has nothing to bring back.
  const isLiveAgain = (hold: Hold): boolean =>
    deployment.reopened.includes(hold) && isAlreadyIn(hold, merges.find(({ path }) => path === hold.path)?.text);
  const holds = all.flatMap((hold) => {
    if (isWipe(hold) || isLiveAgain(hold)) return [];
    const path = newPaths.get(hold.path) ?? hold.path;
    return settle({ ...hold, path }, verdicts, approved[path]) ?? [];
  });
  return { merges, holds, wipes: openWipes(wipes, merges, verdicts) };
}

/** What a machine does with one deployment. The steward runs the same function to predict it. */
export function apply(workspace: Workspace, deployment: Deployment): Workspace {
  const { merges, holds, wipes } = layOver(workspace, deployment);
  const origin = `deployment ${deployment.number}`;
  return {
    applied: deployment.number,
    files: filesOf(merges),
    holds: [
      ...holds,
      ...wipes.flatMap(({ hold, lost }) => (lost.length > 0 ? hold : [])),
      ...merges.flatMap((file) => holdsOf(file, origin)),
    ],
  };
}

/** The newest deployment as a joining machine takes it: against the imported files, with no verdict on what it never wrote. */
export const asJoining = (deployment: Deployment): Deployment => ({
  ...deployment,
  base: deployment.imported,
  verdicts: [],
  reopened: [],
});
