import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { parseConfig, problemIn, type FleetConfig } from '../../../shared/sync/fleet/config.ts';
import type { Context } from '../../platform/context.ts';
import { checkUnchanged, readText, replaceText } from '../../platform/disk/folder.ts';
import { keepReplaced } from '../../platform/disk/replaced.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { commitsFrom, oidAt } from '../../platform/git/walk.ts';
import { labelled } from './actions.ts';
import { Fleet, fleetFolder } from './fleet.ts';
import { fleetStore } from './store.ts';

/** Changes one setting in steward.yaml, as an undoable action. An undefined value removes the setting. */
export const changeSetting = (fleet: Fleet, keys: readonly string[], value: unknown, subject: string): Promise<void> =>
  fleet.change({ [CONFIG_FILE]: withSetting(fleet.files[CONFIG_FILE] ?? '', keys, value) }, labelled(subject, 'edit'));

/** Finds the newest valid steward.yaml that passes `test`. Someone may have committed a broken one with plain git. */
export async function lastSound(
  root: string,
  test: (config: FleetConfig) => boolean = () => true,
): Promise<string | undefined> {
  const store = fleetStore(root);
  const tried = new Set<string>();
  for await (const [, { tree }] of commitsFrom(store, await store.readRef(refOf(MAIN)))) {
    const blob = await oidAt(store, tree, CONFIG_FILE);
    if (!blob || tried.has(blob)) continue;
    tried.add(blob);
    const text = await store.readText(blob);
    if (!problemIn(text) && test(parseConfig(text))) return text;
  }
  return undefined;
}

/** Also works if steward.yaml is broken. The result then includes the newest valid version. */
export async function readSettings(folder: string): Promise<{ text: string; sound?: string | undefined }> {
  const root = fleetFolder(folder);
  const text = readText(root, CONFIG_FILE) ?? '';
  return { text, sound: problemIn(text) && (await lastSound(root)) };
}

/** Replaces all of steward.yaml, if it still equals `seen`. Fixing a broken file cannot be undone. */
export async function saveSettings(
  context: Context,
  folder: string,
  seen: string,
  text: string,
): Promise<{ mended: boolean }> {
  const [root, broken] = [fleetFolder(folder), problemIn(seen)];
  if (broken?.kind === 'refused') throw StewardError.from(broken);
  parseConfig(text);
  checkUnchanged(root, CONFIG_FILE, seen);
  if (broken) {
    // The broken text is in no commit, and may contain useful edits besides the mistake, so keep a copy.
    keepReplaced(context, root, CONFIG_FILE, seen);
    replaceText(root, CONFIG_FILE, seen, text);
  } else {
    await Fleet.edit(context, root, (fleet) => {
      checkUnchanged(root, CONFIG_FILE, seen);
      return fleet.change({ [CONFIG_FILE]: text }, labelled(`Edit ${CONFIG_FILE}`, 'edit'));
    });
  }
  return { mended: broken !== undefined };
}
