// Restores earlier versions of files.
import { StewardError } from '../../../shared/base/errors.ts';
import { listAllPaths } from '../../../shared/base/paths/files.ts';
import { getAgentFolder } from '../../../shared/base/paths/fleet-layout.ts';
import { findPathProblem } from '../../../shared/base/paths/path-rules.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { findOccurrences, removeLinesInRanges } from '../../../shared/documents/secrets/secret.ts';
import { shortenId } from '../../../shared/review/history/version.ts';
import { getFolderFiles } from '../../../shared/sync/fleet/render.ts';
import { findMasks } from '../../../shared/sync/protocol/masks.ts';
import { buildFileDifference, type FileDifference } from '../../../shared/sync/steward/difference.ts';
import type { Context } from '../../platform/context.ts';
import { readText, requireFolder } from '../../platform/disk/folder.ts';
import { readLeafTexts, readLeaves } from '../../platform/git/trees.ts';
import { checkSeenVersion, getTextVersion } from '../files/version-check.ts';
import { applyFileWrites, type FileWrite } from '../files/write.ts';
import { Fleet } from '../repository/fleet.ts';
import { createAgentFileLookup } from '../review/policy.ts';
import { checkHistoryPath, readTextAtVersion, resolveHistoryVersion } from './old-text.ts';
import { findBlobAtCommit } from './steps.ts';

export async function restoreFile(
  context: Context,
  input: { root: string; path: string; version: string; seen?: string | undefined },
): Promise<{ path: string; changed: boolean; replaced: string | null; text: string }> {
  const [folder, file] = [requireFolder(input.root), checkHistoryPath(input.path)];
  const [earlier, replaced] = [await readTextAtVersion(context, folder, input.version, file), readText(folder, file)];
  if (earlier === undefined)
    throw new StewardError(
      'missing',
      `${file} did not exist at ${shortenId(input.version)}.`,
      `Choose another version from \`steward history ${file}\`. A deletion names the version that has the last text.`,
    );
  // A version from a machine can contain masks. Their secrets never left that machine, so those lines are dropped.
  const masks = findMasks(earlier).filter((mask) => !replaced?.includes(mask));
  const maskRanges = masks.flatMap((mask) => findOccurrences(mask, earlier));
  const text = removeLinesInRanges(earlier, maskRanges);
  checkSeenVersion(input.seen, getTextVersion(replaced), file);
  const subject = `Restore ${file} to ${shortenId(input.version)}`;
  if (text !== replaced)
    await applyFileWrites(context, folder, subject, () => [[file, replaced, text]], { isRestore: true });
  return { path: file, changed: text !== replaced, replaced: replaced ?? null, text };
}

/** Restores all of an agent's own files to one version. Its notes are left alone, because they record what happened. */
export async function rollBackToVersion(
  context: Context,
  input: { root: string; agent: string; version: string; seen?: string | undefined; dryRun?: boolean | undefined },
): Promise<{ files: FileDifference[]; seen: string }> {
  const fleet = Fleet.read(context, input.root);
  const [findFile, agentFolder] = [await createAgentFileLookup(fleet, input.agent), getAgentFolder(input.agent)];
  const { source, id } = await resolveHistoryVersion(context, fleet.root, input.version, '');
  const tree = await findBlobAtCommit(source, id, agentFolder);
  if (!tree)
    throw new StewardError(
      'missing',
      `${input.agent} had no files at ${shortenId(input.version)}.`,
      'Choose a later version.',
    );
  // People may keep other files in an agent's folder. Steward does not restore those.
  const leaves = await readLeaves(source.store, tree);
  const earlier = await readLeafTexts(source.store, leaves, (file) => !findPathProblem(file));
  const currentFiles = getFolderFiles(fleet.files, agentFolder);
  const writes = listAllPaths(earlier, currentFiles)
    .filter((file) => earlier[file] !== currentFiles[file] && findFile(agentFolder + file).reach.policy !== 'log')
    .map((file): FileWrite => [agentFolder + file, currentFiles[file], earlier[file]]);
  const seen = shortHash(writes);
  checkSeenVersion(input.seen, seen, 'The rollback');
  if (!input.dryRun)
    await applyFileWrites(context, fleet.root, `Roll ${input.agent} back to ${shortenId(input.version)}`, () => writes);
  return { files: writes.map(([file, before, after]) => buildFileDifference(file, before, after, false)), seen };
}
