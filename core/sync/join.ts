import { StewardError } from '../../shared/errors.ts';
import type { Context } from '../context.ts';
import { existingFolder } from '../disk/folder.ts';
import { isFleet } from '../fleet/fleet.ts';
import { Membership, type Joined } from './membership.ts';
import { syncRound, type RoundResult } from './round.ts';
import type { Invitation } from './token.ts';

/** The membership of a folder that may join as this agent. */
export function joinable(context: Context, folder: string, invitation: Omit<Invitation, 'remote'>): Membership {
  const membership = new Membership(context, existingFolder(folder));
  if (isFleet(membership.workspace)) {
    throw new StewardError(
      'refused',
      `${folder} is a fleet, not an agent's workspace.`,
      'Give the folder that the agent boots from.',
    );
  }
  const { joined } = membership;
  if (joined && (joined.agent !== invitation.agent || joined.stewardKey !== invitation.stewardKey)) {
    const as =
      joined.stewardKey === invitation.stewardKey ? `as "${joined.agent}"` : `another fleet, as "${joined.agent}"`;
    throw new StewardError(
      'refused',
      `${folder} has already joined ${as}.`,
      `To join it anew, delete ${membership.folder} first. The workspace is not touched by that.`,
    );
  }
  return membership;
}

export function join(
  context: Context,
  folder: string,
  invitation: Invitation,
  given: Pick<Joined, 'config' | 'install' | 'home'> = {},
): Promise<RoundResult> {
  const membership = joinable(context, folder, invitation);
  const { workspace, joined } = membership;
  const [config, install, home] = (['config', 'install', 'home'] as const).map((key) => given[key] ?? joined?.[key]);
  return membership.locked(() =>
    syncRound(context, membership, { ...invitation, workspace, config, install, home }, true),
  );
}

export function syncWorkspace(context: Context, folder: string): Promise<RoundResult> {
  const membership = new Membership(context, existingFolder(folder));
  const { joined } = membership;
  if (!joined) {
    throw new StewardError(
      'missing',
      `${membership.workspace} has not joined a fleet on this machine.`,
      'Run `steward invite NAME` in the fleet, and its line here. If the workspace is elsewhere, give --workspace.',
    );
  }
  return membership.locked(() => syncRound(context, membership, joined, false));
}
