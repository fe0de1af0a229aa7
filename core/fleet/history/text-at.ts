import { problemOf, StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { checkPath } from '../../../shared/base/paths/names.ts';
import { NOW } from '../../../shared/review/history/version.ts';
import type { Context } from '../../platform/context.ts';
import { readText } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { replacedIn, textOfCopy } from '../../platform/disk/replaced.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { timeOf } from '../../platform/git/walk.ts';
import { sourceAt, type Source } from './source.ts';
import { stepsIn, textIn } from './steps.ts';
import { commitNamed } from './versions.ts';

export const fileNamed = (file: string): string => (file === CONFIG_FILE ? file : checkPath(file));

/** Looks for the version in the fleet's history, and then in the snapshots of the agent that owns the file. */
export async function versionNamed(
  context: Context,
  folder: string,
  version: string,
  file: string,
): Promise<{ source: Source; id: Oid }> {
  const machine = isFleet(folder) ? /^agents\/([^/]+)\//.exec(file)?.[1] : undefined;
  for (const source of [
    await sourceAt(context, folder),
    ...(machine ? [await sourceAt(context, folder, machine)] : []),
  ]) {
    const id = await commitNamed(source, version);
    if (id) return { source, id };
  }
  throw new StewardError('missing', `There is no version "${version}".`, '`steward history` lists them.');
}

/** Follows renames. `version` can also be the id of a copy that Steward kept of a replaced text. */
export async function textAt(
  context: Context,
  folder: string,
  version: string,
  file: string,
): Promise<string | undefined> {
  if (version === NOW) return readText(folder, file);
  const copy = replacedIn(context, folder, file).find((each) => each.id === version);
  if (copy) return textOfCopy(copy);
  const { source, id } = await versionNamed(context, folder, version, file);
  const text = await textIn(source, id, file);
  if (text !== undefined) return text;
  for await (const { edits } of stepsIn(source, file)) {
    for (const { renamedFrom } of edits) {
      const earlier = renamedFrom && (await textIn(source, id, renamedFrom));
      if (earlier !== undefined) return earlier;
    }
  }
  return undefined;
}

async function lastCommitted(
  context: Context,
  root: string,
  file: string,
): Promise<{ text: string | undefined; time: string } | undefined> {
  const source = await sourceAt(context, root);
  for await (const { id, edits } of stepsIn(source, file)) {
    const edit = edits.find(({ path }) => path === file) ?? edits[0];
    const [text, commit] =
      edit?.path === file && edit.after !== undefined ? [edit.after, id] : [edit?.before, edit?.previous];
    return { text, time: timeOf(await source.store.readCommit(commit ?? id)) };
  }
  return undefined;
}

/** Reads the newest known text of a deleted file, from git or from the copies that Steward keeps. */
export async function lastText(context: Context, root: string, file: string): Promise<string | undefined> {
  const [copy] = replacedIn(context, root, file);
  const committed = await lastCommitted(context, root, file).catch((error: unknown) => {
    // A plain folder may not be in a repository.
    if (problemOf(error).kind !== 'missing') throw error;
  });
  return copy && (!committed || Date.parse(copy.time) >= Date.parse(committed.time))
    ? textOfCopy(copy)
    : committed?.text;
}
