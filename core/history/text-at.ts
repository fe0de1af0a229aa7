import { StewardError } from '../../shared/errors.ts';
import { checkPath } from '../../shared/files/paths.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import { NOW } from '../../shared/history/version.ts';
import type { Context } from '../context.ts';
import { readText } from '../disk/folder.ts';
import { replacedIn, textOfCopy } from '../files/replaced.ts';
import { isFleet } from '../fleet/is-fleet.ts';
import type { Oid } from '../git/formats.ts';
import { sourceAt, type Source } from './source.ts';
import { stepsIn, textIn } from './steps.ts';
import { commitNamed } from './versions.ts';

export const fileNamed = (file: string): string => (file === CONFIG_FILE ? file : checkPath(file));

/** A version of the fleet, or of the machine of the agent whose file this is. */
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

/** The file as it was then, under whatever name. The id of a replaced text is a version too. */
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
