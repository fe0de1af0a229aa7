import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { withSetting } from '../../../shared/sync/fleet/config-edit.ts';
import { findConfigProblem, parseConfig, type FleetConfig } from '../../../shared/sync/fleet/config.ts';
import type { Context } from '../../platform/context.ts';
import { checkUnchanged, readText, replaceText } from '../../platform/disk/folder.ts';
import { saveReplacedCopy } from '../../platform/disk/replaced.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { findTreeOid, walkCommits } from '../../platform/git/walk.ts';
import { Fleet, resolveFleetFolder } from './fleet.ts';
import { openFleetStore } from './git-folder.ts';

/** Changes one setting in steward.yaml, as an undoable action. An undefined value removes the setting. */
export const changeSetting = (fleet: Fleet, keys: readonly string[], value: unknown, subject: string): Promise<void> =>
  fleet.commitUndoable({ [CONFIG_FILE]: withSetting(fleet.configText, keys, value) }, subject);

/** Finds the newest valid steward.yaml that passes `test`. Someone may have committed a broken one with plain git. */
export async function findLastValidConfig(
  root: string,
  test: (config: FleetConfig) => boolean = () => true,
): Promise<string | undefined> {
  const store = openFleetStore(root);
  const tried = new Set<string>();
  for await (const [, { tree }] of walkCommits(store, await store.readRef(getBranchRef(MAIN_BRANCH)))) {
    const blob = await findTreeOid(store, tree, CONFIG_FILE);
    if (!blob || tried.has(blob)) continue;
    tried.add(blob);
    const text = await store.readText(blob);
    if (!findConfigProblem(text) && test(parseConfig(text))) return text;
  }
  return undefined;
}

/** Also works if steward.yaml is broken. The result then includes the newest valid version. */
export async function readSettings(folder: string): Promise<{ text: string; lastValidText?: string | undefined }> {
  const root = resolveFleetFolder(folder);
  const text = readText(root, CONFIG_FILE) ?? '';
  return { text, lastValidText: findConfigProblem(text) && (await findLastValidConfig(root)) };
}

/** Replaces all of steward.yaml, if its text is still `seen`. If the file was broken, `steward undo` cannot undo this. */
export async function saveSettings(
  context: Context,
  { root: folder, seen, text }: { root: string; seen: string; text: string },
): Promise<{ wasBroken: boolean }> {
  const [root, problem] = [resolveFleetFolder(folder), findConfigProblem(seen)];
  if (problem?.kind === 'refused') throw StewardError.from(problem);
  parseConfig(text);
  checkUnchanged(root, CONFIG_FILE, seen);
  if (problem) {
    // The broken text is in no commit, and may contain useful edits besides the mistake, so keep a copy.
    saveReplacedCopy(context, root, CONFIG_FILE, seen);
    replaceText(root, CONFIG_FILE, seen, text);
  } else {
    await Fleet.edit(context, root, (fleet) => {
      checkUnchanged(root, CONFIG_FILE, seen);
      return fleet.commitUndoable({ [CONFIG_FILE]: text }, `Edit ${CONFIG_FILE}`);
    });
  }
  return { wasBroken: problem !== undefined };
}
