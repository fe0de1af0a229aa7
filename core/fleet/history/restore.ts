// Restores earlier versions of files.
import { StewardError } from '../../../shared/base/errors.ts';
import { agentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { pathFault } from '../../../shared/base/paths/names.ts';
import { pathsOf } from '../../../shared/base/paths/paths.ts';
import { placesOf, withoutLinesAt } from '../../../shared/documents/secrets/secret.ts';
import { shortId } from '../../../shared/review/history/version.ts';
import { agentConfig } from '../../../shared/sync/fleet/config.ts';
import { policyFor } from '../../../shared/sync/fleet/policies.ts';
import { filesUnder } from '../../../shared/sync/fleet/render.ts';
import { masksIn } from '../../../shared/sync/protocol/masks.ts';
import { differenceOf, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { Context } from '../../platform/context.ts';
import { existingFolder, readText } from '../../platform/disk/folder.ts';
import { leavesOf, textsOf } from '../../platform/git/trees.ts';
import { act, type Step as Write } from '../files/act.ts';
import { checkSeen, versionOfSteps, versionOfText } from '../files/seen.ts';
import { Fleet } from '../repository/fleet.ts';
import { blobIn } from './steps.ts';
import { fileNamed, textAt, versionNamed } from './text-at.ts';

export async function restore(
  context: Context,
  input: { root: string; path: string; version: string; seen?: string | undefined },
): Promise<{ path: string; changed: boolean; replaced: string | null; text: string }> {
  const [folder, file] = [existingFolder(input.root), fileNamed(input.path)];
  const [then, replaced] = [await textAt(context, folder, input.version, file), readText(folder, file)];
  if (then === undefined)
    throw new StewardError(
      'missing',
      `${file} did not exist at ${shortId(input.version)}.`,
      `Choose another version from \`steward history ${file}\`.`,
    );
  // A version from a machine can contain masks. Their secrets never left that machine, so those lines are dropped.
  const masks = masksIn(then).filter((mask) => !replaced?.includes(mask));
  const text = withoutLinesAt(
    then,
    masks.flatMap((mask) => placesOf(mask, then)),
  );
  checkSeen(input.seen, versionOfText(replaced), file);
  if (text !== replaced)
    await act(context, folder, `Restore ${file} to ${shortId(input.version)}`, () => [[file, replaced, text]]);
  return { path: file, changed: text !== replaced, replaced: replaced ?? null, text };
}

/** Restores all of an agent's own files to one version. Its logs are left alone, because they record what happened. */
export async function rollBack(
  context: Context,
  input: { root: string; agent: string; version: string; seen?: string | undefined; dryRun?: boolean | undefined },
): Promise<{ files: FileDifference[]; seen: string }> {
  const fleet = Fleet.read(context, input.root);
  const [{ policies }, own] = [agentConfig(fleet.config, input.agent), agentFolder(input.agent)];
  const { source, id } = await versionNamed(context, fleet.root, input.version, '');
  const tree = await blobIn(source, id, own);
  if (!tree)
    throw new StewardError(
      'missing',
      `${input.agent} had no files at ${shortId(input.version)}.`,
      'Choose a later version.',
    );
  // People may keep other files in an agent's folder. Steward does not restore those.
  const then = await textsOf(source.store, await leavesOf(source.store, tree), (file) => !pathFault(file));
  const now = filesUnder(fleet.files, own);
  const writes = pathsOf(then, now)
    .filter((file) => then[file] !== now[file] && policyFor(file, policies) !== 'log')
    .map((file): Write => [own + file, now[file], then[file]]);
  const seen = versionOfSteps(writes);
  checkSeen(input.seen, seen, 'What this takes back');
  if (!input.dryRun)
    await act(context, fleet.root, `Roll ${input.agent} back to ${shortId(input.version)}`, () => writes);
  return { files: writes.map(([file, before, after]) => differenceOf(file, before, after, false)), seen };
}
