import { StewardError } from '../../../shared/base/errors.ts';
import type { Context } from '../../platform/context.ts';
import { loadAgents } from '../agents/agent.ts';
import { Fleet } from '../repository/fleet.ts';
import { createAgentRecordEdit, getLinkedFolder } from '../repository/records.ts';
import { createFleetKey, ensurePublicKey } from '../repository/signing.ts';
import { pull } from './pull.ts';

/** The fleet still trusts what the old key has signed so far, but nothing that it signs later. */
export async function replaceKey(context: Context, root: string): Promise<{ toInvite: string[] }> {
  const remoteProblem = (await pull(context, root)).problems.find(({ kind }) => kind === 'remote');
  if (remoteProblem) throw StewardError.from(remoteProblem);
  return Fleet.edit(context, root, async (fleet) => {
    const [key, agents] = [ensurePublicKey(fleet), await loadAgents(fleet)];
    await fleet.commit();
    for (const { syncState, record, deployTip: tip } of agents) {
      if (!tip) continue;
      const signedBefore = [...(record.signedBefore ?? []), { key, tip }];
      fleet.write(createAgentRecordEdit(fleet, syncState.name, { signedBefore }));
    }
    createFleetKey(fleet);
    await fleet.commit('Replace the key');
    return { toInvite: agents.map(({ syncState }) => syncState.name).filter((name) => !getLinkedFolder(fleet, name)) };
  });
}
