import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { FILE_TEMPLATES } from '../../../shared/documents/templates.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { STARTER_CONFIG } from '../../../shared/sync/fleet/config.ts';
import { checkFleetLocation } from '../../agent/workspace/separation.ts';
import type { Context } from '../../platform/context.ts';
import { replaceText, requireFolder } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { getRemoteKind, parseRemoteAddress } from '../../platform/git/address.ts';
import { GitStore } from '../../platform/git/store.ts';
import { checkRepository } from '../repository/commit.ts';
import { Fleet } from '../repository/fleet.ts';
import { openFleetStore } from '../repository/git-folder.ts';
import { ensurePublicKey } from '../repository/signing.ts';

/** If the remote is an empty folder, turns it into a bare repository, so that the user does not need git. */
export async function prepareRemote(address: string): Promise<void> {
  const isEmptyFolder =
    getRemoteKind(address) === 'folder' &&
    fs.statSync(address, { throwIfNoEntry: false })?.isDirectory() &&
    fs.readdirSync(address).length === 0;
  if (isEmptyFolder) await new GitStore(address).init(true);
}

export async function createFleet(
  context: Context,
  folder: string,
  options: { remote?: string; name?: string } = {},
): Promise<string> {
  if (isFleet(folder))
    throw new StewardError('refused', `${folder} is a fleet already.`, 'Open it, or choose another folder.');
  checkFleetLocation(context, folder);
  const remote = options.remote === undefined ? undefined : parseRemoteAddress(context, options.remote, folder);
  fs.mkdirSync(folder, { recursive: true });
  const root = requireFolder(folder);
  await checkRepository(openFleetStore(root));
  if (remote) await prepareRemote(remote);

  const settings = Object.entries({ name: options.name, remote }).filter(([, value]) => value !== undefined);
  const config = settings.reduce((text, [key, value]) => withSetting(text, [key], value), STARTER_CONFIG);
  replaceText(root, CONFIG_FILE, undefined, config);
  await Fleet.edit(context, root, async (fleet) => {
    const starters: [string, string][] = [
      ['.gitattributes', '# Line endings count against an agent’s budget, so git must never convert them.\n* -text\n'],
    ];
    for (const { path, text, shared } of FILE_TEMPLATES) if (shared) starters.push([SHARED_FOLDER + path, text]);
    fleet.write(Object.fromEntries(starters.filter(([file]) => !(file in fleet.files))));
    ensurePublicKey(fleet);
    await fleet.commit('Start the fleet');
  });
  return root;
}
