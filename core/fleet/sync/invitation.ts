import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import type { Invitation } from '../../protocol/token.ts';
import type { Fleet } from '../repository/fleet.ts';
import { ensurePublicKey, publicKeysOf } from '../repository/key.ts';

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
