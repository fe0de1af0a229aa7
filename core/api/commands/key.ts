// Copies the fleet's key between computers, or replaces it.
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

  'key.replace': command(z.object({ root: z.string() }), (context, { root }) => replaceKey(context, root)),
};
