import { isContentFile } from '../../../shared/base/paths/fleet-layout.ts';
import { formatLocalDay } from '../../../shared/base/text/time.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { diffTrees, findTreeOid, getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import { getCommitKind } from './actions.ts';
import type { Fleet } from './fleet.ts';

/** One commit's edit to one of the fleet's files. */
export interface FileEdit {
  /** As YYYY-MM-DD, in this computer's time zone. */
  readonly day: string;
  readonly source: string;
  /** The commit before the edit. */
  readonly version: Oid;
  readonly before: Oid | undefined;
  readonly after: Oid | undefined;
}

/** Yields the edits in a folder from the day `since` on, newest first. `isWanted` selects the commits by their kind. */
export async function* walkFileEdits(
  { store }: Fleet,
  folder: string,
  since: string,
  isWanted: (kind: string | undefined) => boolean,
): AsyncGenerator<FileEdit> {
  for await (const [, commit] of walkCommits(store, await store.readRef(getBranchRef(MAIN_BRANCH)))) {
    const [day, [version]] = [formatLocalDay(new Date(getCommitTime(commit))), commit.parent];
    if (day < since) return;
    if (!version || !isWanted(getCommitKind(commit))) continue;
    const from = await findTreeOid(store, (await store.readCommit(version)).tree, folder);
    const to = await findTreeOid(store, commit.tree, folder);
    for (const [source, before, after] of await diffTrees(store, from, to, folder))
      if (isContentFile(source)) yield { day, source, version, before, after };
  }
}
