import { StewardError } from '../../../shared/base/errors.ts';
import type { Context } from '../../platform/context.ts';
import { requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import type { Invitation } from '../../protocol/token.ts';
import { checkWorkspaceLocation } from '../workspace/separation.ts';
import { WorkspaceState, type Enrollment } from '../workspace/workspace-state.ts';
import { runSyncRound, type RoundResult } from './round.ts';

/** Returns the folder's state, or throws if the folder may not join as this agent. */
export function checkCanJoin(context: Context, folder: string, invitation: Omit<Invitation, 'remote'>): WorkspaceState {
  const workspaceState = new WorkspaceState(context, requireFolder(folder));
  if (isFleet(workspaceState.workspace)) {
    throw new StewardError(
      'refused',
      `${folder} is a fleet, not an agent's workspace.`,
      'Give the folder that the agent boots from.',
    );
  }
  const { enrollment } = workspaceState;
  if (!enrollment) checkWorkspaceLocation(context, workspaceState.workspace);
  const isSameFleet = [invitation.stewardKey, ...(invitation.formerKeys ?? [])].includes(enrollment?.stewardKey ?? '');
  if (enrollment && (enrollment.agent !== invitation.agent || !isSameFleet)) {
    const identity = isSameFleet ? `as "${enrollment.agent}"` : `another fleet, as "${enrollment.agent}"`;
    throw new StewardError(
      'refused',
      `${folder} has already joined ${identity}.`,
      `To join again, first delete ${workspaceState.folder}. That does not change the workspace.`,
    );
  }
  return workspaceState;
}

export function joinFleet(
  context: Context,
  folder: string,
  invitation: Invitation,
  options: Pick<Enrollment, 'config' | 'install' | 'home'> = {},
): Promise<RoundResult> {
  const workspaceState = checkCanJoin(context, folder, invitation);
  const { workspace, enrollment } = workspaceState;
  const [config, install, home] = (['config', 'install', 'home'] as const).map(
    (key) => options[key] ?? enrollment?.[key],
  );
  return runSyncRound(context, workspaceState, { ...invitation, workspace, config, install, home }, 'join');
}
