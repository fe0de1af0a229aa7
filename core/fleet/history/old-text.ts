import { StewardError, toProblem } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { checkPath } from '../../../shared/base/paths/path-rules.ts';
import { CURRENT_VERSION } from '../../../shared/review/history/version.ts';
import type { Context } from '../../platform/context.ts';
import { readText } from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { listReplacedCopies, readReplacedCopy } from '../../platform/disk/replaced.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getCommitTime } from '../../platform/git/walk.ts';
import { openHistory, type HistorySource } from './source.ts';
import { readTextAtCommit, walkHistory } from './steps.ts';
import { findVersionCommit } from './versions.ts';

export const checkHistoryPath = (file: string): string => (file === CONFIG_FILE ? file : checkPath(file));

/** Looks for the version in the fleet's history, and then in the snapshots of the agent that owns the file. */
export async function resolveHistoryVersion(
  context: Context,
  folder: string,
  version: string,
  file: string,
): Promise<{ source: HistorySource; id: Oid }> {
  const owningAgent = isFleet(folder) ? /^agents\/([^/]+)\//.exec(file)?.[1] : undefined;
  for (const agent of owningAgent ? [undefined, owningAgent] : [undefined]) {
    const source = await openHistory(context, folder, agent);
    const id = await findVersionCommit(source, version);
    if (id) return { source, id };
  }
  throw new StewardError('missing', `There is no version "${version}".`, 'Run `steward history` to list the versions.');
}

/** Follows renames. `version` can also be the id of a copy that Steward kept of a replaced text. */
export async function readTextAtVersion(
  context: Context,
  folder: string,
  version: string,
  file: string,
): Promise<string | undefined> {
  if (version === CURRENT_VERSION) return readText(folder, file);
  const copy = listReplacedCopies(context, folder, file).find((each) => each.id === version);
  if (copy) return readReplacedCopy(copy);
  const { source, id } = await resolveHistoryVersion(context, folder, version, file);
  const text = await readTextAtCommit(source, id, file);
  if (text !== undefined) return text;
  for await (const { edits } of walkHistory(source, file)) {
    for (const { renamedFrom } of edits) {
      const earlier = renamedFrom && (await readTextAtCommit(source, id, renamedFrom));
      if (earlier !== undefined) return earlier;
    }
  }
  return undefined;
}

async function readLastCommittedText(
  context: Context,
  root: string,
  file: string,
): Promise<{ text: string | undefined; time: string } | undefined> {
  const source = await openHistory(context, root);
  for await (const { id, edits } of walkHistory(source, file)) {
    const edit = edits.find(({ path }) => path === file) ?? edits[0];
    const [text, commit] =
      edit?.path === file && edit.after !== undefined ? [edit.after, id] : [edit?.before, edit?.previous];
    return { text, time: getCommitTime(await source.store.readCommit(commit ?? id)) };
  }
  return undefined;
}

/** Reads the newest known text of a deleted file, from git or from the copies that Steward keeps. */
export async function readLastKnownText(context: Context, root: string, file: string): Promise<string | undefined> {
  const [copy] = listReplacedCopies(context, root, file);
  const committed = await readLastCommittedText(context, root, file).catch((error: unknown) => {
    // A plain folder may not be in a repository.
    if (toProblem(error).kind !== 'missing') throw error;
  });
  return copy && (!committed || Date.parse(copy.time) >= Date.parse(committed.time))
    ? readReplacedCopy(copy)
    : committed?.text;
}
