// Moves the fleet's key between computers, or replaces it.
import fs from 'node:fs';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { getFleetKeyFile, getFleetPublicKey, loadExportedKey, loadSigningKey } from '../../fleet/repository/signing.ts';
import { replaceKey } from '../../fleet/sync/replace-key.ts';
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
        'The key must not lie in the fleet, from where it could be pushed.',
        'Give a file outside it.',
      );
    if (fs.existsSync(copy)) throw new StewardError('refused', `${copy} exists.`, 'Give a new file’s name.');
    loadSigningKey(fleet).save(copy);
    return { file: copy };
  }),

  'key.import': fleetQuery({ file }, (fleet, input) => {
    const key = loadExportedKey(resolveUserPath(fleet.context, input.file));
    key.save(getFleetKeyFile(fleet, key.publicKey));
    return { isCurrent: key.publicKey === getFleetPublicKey(fleet) };
  }),

  'key.replace': command(z.object({ root: z.string() }), (context, { root }) => replaceKey(context, root)),
};
