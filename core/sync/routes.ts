// Which remote each branch travels by.
import { agentConfig } from '../../shared/fleet/config.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { linkOf } from '../fleet/records.ts';
import { checkAddress } from '../git/address.ts';

export function fleetRemote(fleet: Fleet): string | undefined {
  return fleet.config.remote && checkAddress(fleet.context, fleet.config.remote, fleet.root);
}

/** The remote that other machines can reach an agent's branches by. */
export function publicRemote(fleet: Fleet, agent: string): string | undefined {
  const { remote } = agentConfig(fleet.config, agent);
  return remote ? checkAddress(fleet.context, remote, fleet.root) : fleetRemote(fleet);
}

/** A linked folder with no remote gets a private one, so that it syncs just as any other machine does. */
export const privateRemote = (fleet: Fleet): string => fleet.localFile('linked.git');

export const agentRemote = (fleet: Fleet, agent: string): string | undefined =>
  publicRemote(fleet, agent) ?? (linkOf(fleet, agent) && privateRemote(fleet));
