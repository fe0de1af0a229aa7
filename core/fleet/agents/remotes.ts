// Chooses the remote for each agent's branches, and invites machines to it.
import { getAgentConfig } from '../../../shared/sync/fleet/config.ts';
import { parseRemoteAddress } from '../../platform/git/address.ts';
import type { Invitation } from '../../protocol/token.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getLocalFile } from '../repository/git-folder.ts';
import { getLinkedFolder } from '../repository/records.ts';
import { ensurePublicKey, listFleetPublicKeys } from '../repository/signing.ts';

type FleetSettings = Pick<Fleet, 'context' | 'root' | 'config'>;

export function getFleetRemote(fleet: FleetSettings): string | undefined {
  return fleet.config.remote && parseRemoteAddress(fleet.context, fleet.config.remote, fleet.root);
}

/** The remote through which other machines can reach an agent's branches. */
export function getPublicRemote(fleet: FleetSettings, agent: string): string | undefined {
  const { remote } = getAgentConfig(fleet.config, agent);
  return remote ? parseRemoteAddress(fleet.context, remote, fleet.root) : getFleetRemote(fleet);
}

/** The repository that linked folders use as their remote. It is inside the fleet, so it is never down. */
export const getLinkedRemote = ({ root }: Pick<Fleet, 'root'>): string => getLocalFile(root, 'linked.git');

export const getAgentRemote = (fleet: Fleet, agent: string): string | undefined =>
  getPublicRemote(fleet, agent) ?? (getLinkedFolder(fleet, agent) && getLinkedRemote(fleet));

export function createInvitation(fleet: Fleet, agent: string, remote: string): Invitation {
  const { runtime } = getAgentConfig(fleet.config, agent);
  const [stewardKey, former] = [ensurePublicKey(fleet), listFleetPublicKeys(fleet).slice(1)];
  return {
    remote,
    agent,
    stewardKey,
    formerKeys: former.length > 0 ? former : undefined,
    runtime: typeof runtime === 'string' ? runtime : undefined,
  };
}
