import { StewardError } from '../../../shared/base/errors.ts';
import { rejectedFacts } from '../../../shared/review/inbox/rejection.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import { saysAnythingNew, unsentFor } from '../../../shared/sync/steward/steward.ts';
import { UPDATE } from '../../platform/disk/format.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { writeDeployment } from '../../protocol/deployments.ts';
import { unseal } from '../../protocol/envelope.ts';
import type { PublicKey, SigningKey } from '../../protocol/keys.ts';
import type { Agent } from '../agents/agent.ts';
import { decisionsOf, rejectionsIn } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { agentRecord } from '../repository/records.ts';

/** Leaves out the agents that have no trusted machine. */
const machinesOf = (fleet: Fleet, agents: readonly string[]): Record<string, PublicKey> =>
  Object.fromEntries(
    agents.flatMap((agent) => {
      const { machine } = agentRecord(fleet, agent);
      return machine === undefined ? [] : [[agent, machine]];
    }),
  );

/** Builds on the remote's tip. If that is not the steward's own last commit, all unacknowledged deployments are written again on top of it. */
export async function writeChain(
  fleet: Fleet,
  key: SigningKey,
  agent: Agent,
  remoteTip: Oid | undefined,
  message: string,
  instead?: Deployment,
): Promise<Oid | undefined> {
  const { store, context } = fleet;
  const { standing, sent, last, deployTip, record, imported } = agent;
  const { name } = standing;
  let tip = remoteTip && !(await store.contains(deployTip, remoteTip)) ? remoteTip : deployTip;
  const atTip = tip ? await unseal(store, tip, { kind: 'deployment', agent: name, key: key.publicKey }) : undefined;
  const doubt = atTip && 'fault' in atTip ? atTip : undefined;
  if (doubt?.isNewer)
    throw new StewardError('refused', `The last deployment to ${name} cannot be built on: ${doubt.fault}.`, UPDATE);
  const isForeign = tip !== deployTip || doubt !== undefined;

  const { deployment } = unsentFor(standing, fleet);
  const decisions = decisionsOf(fleet, name).map(([decision]) => decision);
  const next = {
    ...(instead ?? deployment),
    imported,
    // A replacement deployment includes no new decisions.
    decisions: instead?.decisions ?? decisions,
    machine: record.machine,
    peerKeys: deployment.peers && machinesOf(fleet, deployment.peers),
    rejected: rejectedFacts(rejectionsIn(fleet, name)),
  };
  const like =
    last?.trees ?? (record.imported && (await store.has(record.imported)) ? { imported: record.imported } : {});
  for (const each of [...(isForeign ? sent : []), ...(saysAnythingNew(next, last) ? [next] : [])]) {
    tip = await writeDeployment(store, key, each, { agent: name, parent: tip, time: context.now(), message, like });
  }
  return tip;
}
