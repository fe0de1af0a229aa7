// Moving the fleet's key between computers, and replacing it.
import fs from 'node:fs';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { loadAgents } from '../../fleet/agents/agent.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import {
  ensurePublicKey,
  exportedKey,
  keyFile,
  newKey,
  publicKeyOf,
  signingKeyOf,
} from '../../fleet/repository/key.ts';
import { linkOf, recordEdit } from '../../fleet/repository/records.ts';
import { pull } from '../../fleet/sync/pull.ts';
import { typedPath } from '../../platform/context.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { command } from './command.ts';

const root = z.string();
const file = z.string();

export const keyCommands = {
  'key.export': command(z.object({ root, file }), (context, input) =>
    Fleet.edit(context, input.root, async (fleet) => {
      const copy = typedPath(context, input.file);
      if (isWithin(fleet.root, copy))
        throw new StewardError(
          'refused',
          'The key must not lie in the fleet, from where it could be pushed.',
          'Give a file outside it.',
        );
      if (fs.existsSync(copy)) throw new StewardError('refused', `${copy} exists.`, 'Give a new file’s name.');
      signingKeyOf(fleet).save(copy);
      return { file: copy };
    }),
  ),

  'key.import': command(z.object({ root, file }), (context, input) => {
    const fleet = Fleet.read(context, input.root);
    const key = exportedKey(typedPath(context, input.file));
    key.save(keyFile(fleet, key.publicKey));
    return { isCurrent: key.publicKey === publicKeyOf(fleet) };
  }),

  /** What the old key has signed until now is still believed here, and nothing that it signs later. */
  'key.replace': command(z.object({ root }), async (context, input) => {
    const down = (await pull(context, input.root)).problems.find(({ kind }) => kind === 'remote');
    if (down) throw StewardError.from(down);
    return Fleet.edit(context, input.root, async (fleet) => {
      const [key, agents] = [ensurePublicKey(fleet), await loadAgents(fleet)];
      await fleet.commit();
      for (const { standing, record, deployTip: tip } of agents)
        if (tip)
          fleet.write(
            recordEdit(fleet, standing.name, { signedBefore: [...(record.signedBefore ?? []), { key, tip }] }),
          );
      newKey(fleet);
      await fleet.commit('Replace the key');
      return { toInvite: agents.map(({ standing }) => standing.name).filter((name) => !linkOf(fleet, name)) };
    });
  }),
};
