import { StewardError } from '../../../shared/base/errors.ts';
import { findAddedLines } from '../../../shared/review/history/blame.ts';
import type { HistoryVersion, VersionFile } from '../../../shared/review/history/version.ts';
import { detectVersionWipe } from '../../../shared/review/history/wipe.ts';
import { measureText, type SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { loadIsomorphicGit } from '../../platform/git/store.ts';
import { getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import type { HistorySource } from './source.ts';
import type { HistoryEdit, HistoryStep } from './steps.ts';

const summarizeEdit = (
  { path, renamedFrom, previous, before, after }: HistoryEdit,
  allEdits: readonly HistoryEdit[],
  unit: SizeUnit,
): VersionFile => ({
  path,
  kind: renamedFrom ? 'rename' : before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
  renamedFrom,
  previous,
  added: findAddedLines(before, after).length,
  removed: findAddedLines(after, before).length,
  size: measureText(unit, after ?? ''),
  wipe: detectVersionWipe({ before, after }, allEdits),
});

/** Says who made a version, when and why. With `file`, the author is that of the edit to that file. */
export const describeCommit = async (
  source: HistorySource,
  id: Oid,
  commit: Commit,
  file: string | undefined,
): Promise<Omit<HistoryVersion, 'files'>> => ({
  id,
  time: getCommitTime(commit),
  subject: commit.message.split('\n')[0] ?? '',
  ...(await source.getOrigin(commit, file)),
});

export const toHistoryVersion = async (
  source: HistorySource,
  { id, commit, edits, allEdits }: HistoryStep,
  unit: SizeUnit = 'characters',
): Promise<HistoryVersion> => ({
  ...(await describeCommit(source, id, commit, edits.length === 1 ? edits[0]?.path : undefined)),
  machine: source.machine,
  files: edits.map((edit) => summarizeEdit(edit, allEdits, unit)),
});

const DATE_PATTERN = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?$/;

/** `version` is the start of a commit id, or a date. A date means the last version up to the end of that day or minute. */
export async function findVersionCommit({ store, head }: HistorySource, version: string): Promise<Oid | undefined> {
  if (DATE_PATTERN.test(version)) {
    const time = Date.parse(
      version.length === 10 ? `${version}T23:59:59` : version.replace(' ', 'T').replace(/T\d\d:\d\d$/, '$&:59'),
    );
    // Follow first parents only. The second side of a merge was never approved in that form, and may have been declined.
    for (let id = head; id;) {
      const { committer, parent } = await store.readCommit(id);
      if (committer.timestamp * 1000 <= time) return id;
      id = parent[0] && (await store.has(parent[0])) ? parent[0] : undefined;
    }
    return undefined;
  }
  if (!/^[\da-f]{6,40}$/.test(version))
    throw new StewardError(
      'invalid',
      `"${version}" is not a valid version.`,
      'Give an id from `steward history`, or a date such as 2026-09-24.',
    );
  const oid = await (await loadIsomorphicGit()).expandOid({ ...store.repo, oid: version }).catch(() => undefined);
  for await (const [id] of walkCommits(store, oid && head)) if (id === oid) return id;
  return undefined;
}
