// Chooses the remote for each agent's branches, and invites machines to it.
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { checkAddress } from '../../platform/git/address.ts';
import type { Invitation } from '../../protocol/token.ts';
import type { Fleet } from '../repository/fleet.ts';
import { ensurePublicKey, publicKeysOf } from '../repository/key.ts';
import { linkOf } from '../repository/records.ts';
import { localFile } from '../repository/store.ts';

type Settings = Pick<Fleet, 'context' | 'root' | 'config'>;

export function fleetRemote(fleet: Settings): string | undefined {
  return fleet.config.remote && checkAddress(fleet.context, fleet.config.remote, fleet.root);
}

/** The remote through which other machines can reach an agent's branches. */
export function publicRemote(fleet: Settings, agent: string): string | undefined {
  const { remote } = agentConfig(fleet.config, agent);
  return remote ? checkAddress(fleet.context, remote, fleet.root) : fleetRemote(fleet);
}

/** The repository that linked folders use as their remote. It is inside the fleet, so it is never down. */
export const privateRemote = ({ root }: Pick<Fleet, 'root'>): string => localFile(root, 'linked.git');

export const agentRemote = (fleet: Fleet, agent: string): string | undefined =>
  publicRemote(fleet, agent) ?? (linkOf(fleet, agent) && privateRemote(fleet));

export function invitationFor(fleet: Fleet, agent: string, remote: string): Invitation {
  const { runtime } = agentConfig(fleet.config, agent);
  const [stewardKey, former] = [ensurePublicKey(fleet), publicKeysOf(fleet).slice(1)];
  return {
    remote,
    agent,
    stewardKey,
    formerKeys: former.length > 0 ? former : undefined,
    runtime: typeof runtime === 'string' ? runtime : undefined,
  };
}
