import { StewardError } from '../../../shared/base/errors.ts';
import { withReach } from '../../../shared/preview/boot/reach.ts';
import { listRejectedFacts } from '../../../shared/review/inbox/past-rejections.ts';
import type { Deployment } from '../../../shared/sync/protocol/deployment.ts';
import { buildNextDeployment, hasChangesToDeploy } from '../../../shared/sync/steward/next-deployment.ts';
import { getToday } from '../../platform/context.ts';
import { UPDATE_HINT } from '../../platform/disk/format.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { writeDeployment } from '../../protocol/deployments.ts';
import { verifySignedCommit } from '../../protocol/envelope.ts';
import type { PublicKey } from '../../protocol/keys.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import { listFleetRejections, listUndeployedDecisions } from '../agents/decisions.ts';
import type { Fleet } from '../repository/fleet.ts';
import { getAgentRecord } from '../repository/records.ts';
import { loadSigningKey } from '../repository/signing.ts';

/** Leaves out the agents that have no trusted machine. */
const getMachineKeys = (fleet: Fleet, agents: readonly string[]): Record<string, PublicKey> =>
  Object.fromEntries(
    agents.flatMap((agent) => {
      const { machine } = getAgentRecord(fleet, agent);
      return machine === undefined ? [] : [[agent, machine]];
    }),
  );

/** Builds on the remote's tip. If Steward did not write that commit, the deployments that are not applied yet are written again on top of it. */
export async function appendDeployments(
  fleet: Fleet,
  agent: LoadedAgent,
  remoteTip: Oid | undefined,
  message: string,
  replacement?: Deployment,
): Promise<Oid | undefined> {
  const { store, context } = fleet;
  const key = loadSigningKey(fleet);
  const { syncState, sent, last, deployTip, record, imported } = agent;
  const { name } = syncState;
  let tip = remoteTip && !(await store.contains(deployTip, remoteTip)) ? remoteTip : deployTip;
  const atTip = tip
    ? await verifySignedCommit(store, tip, { kind: 'deployment', agent: name, key: key.publicKey })
    : undefined;
  const failure = atTip && 'fault' in atTip ? atTip : undefined;
  if (failure?.isNewer)
    throw new StewardError(
      'refused',
      `Steward cannot continue from the last deployment to ${name}: ${failure.fault}.`,
      UPDATE_HINT,
    );
  const isForeign = tip !== deployTip || failure !== undefined;

  const { deployment } = buildNextDeployment(syncState, fleet);
  const decisions = listUndeployedDecisions(fleet, name).map(([decision]) => decision);
  const next = {
    ...(replacement ?? withReach(deployment, syncState, fleet, getToday(context))),
    imported,
    // A replacement deployment includes no new decisions.
    decisions: replacement?.decisions ?? decisions,
    machine: record.machine,
    peerKeys: deployment.peers && getMachineKeys(fleet, deployment.peers),
    rejected: listRejectedFacts(listFleetRejections(fleet, name)),
  };
  const similarTrees =
    last?.trees ?? (record.imported && (await store.has(record.imported)) ? { imported: record.imported } : {});
  for (const each of [...(isForeign ? sent : []), ...(hasChangesToDeploy(next, last) ? [next] : [])]) {
    tip = await writeDeployment(store, key, each, {
      agent: name,
      parent: tip,
      time: context.now(),
      message,
      similarTrees,
    });
  }
  return tip;
}
