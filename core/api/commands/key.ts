// Copies the fleet's key between computers, or replaces it.
import fs from 'node:fs';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { createAgentRecordEdit, getLinkedFolder } from '../../fleet/repository/records.ts';
import {
  createFleetKey,
  ensurePublicKey,
  getFleetKeyFile,
  getFleetPublicKey,
  loadExportedKey,
  loadSigningKey,
} from '../../fleet/repository/signing.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { resolveUserPath } from '../../platform/context.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const file = z.string();

export const keyCommands = {
  'key.export': fleetEdit({ file }, async (fleet, input) => {
    const copy = resolveUserPath(fleet.context, input.file);
    if (isWithin(fleet.root, copy))
      throw new StewardError(
        'refused',
        'The key must not be saved inside the fleet, because it could be pushed from there.',
        'Choose a file outside the fleet.',
      );
    if (fs.existsSync(copy)) throw new StewardError('refused', `${copy} exists.`, 'Choose a new file name.');
    loadSigningKey(fleet).save(copy);
    return { file: copy };
  }),

  'key.import': fleetQuery({ file }, (fleet, input) => {
    const key = loadExportedKey(resolveUserPath(fleet.context, input.file));
    key.save(getFleetKeyFile(fleet, key.publicKey));
    return { isCurrent: key.publicKey === getFleetPublicKey(fleet) };
  }),

  /** The fleet still trusts what the old key has signed so far, but nothing that it signs later. */
  'key.replace': command(z.object({ root: z.string() }), async (context, { root }) => {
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
      return { toInvite: Object.keys(fleet.config.agents).filter((name) => !getLinkedFolder(fleet, name)) };
    });
  }),
};
