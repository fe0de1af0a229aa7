import { readDeployments, type StoredDeployment } from '../../protocol/deployments.ts';
import type { Fleet } from '../repository/fleet.ts';
import { publicKeyOf } from '../repository/key.ts';
import type { Agent } from './agent.ts';

/** One of the deployments that an agent has been sent. */
export async function deploymentNumbered(
  fleet: Fleet,
  { standing, sent, deployTip, record }: Agent,
  wanted: number,
): Promise<StoredDeployment | undefined> {
  const isWanted = ({ number }: StoredDeployment): boolean => number === wanted;
  if (sent.some(isWanted)) return sent.find(isWanted);
  const signer = { key: publicKeyOf(fleet) ?? '', before: record.signedBefore };
  const { deployments } = await readDeployments(fleet.store, deployTip, standing.name, signer, wanted - 1, wanted);
  return deployments.find(isWanted);
}
