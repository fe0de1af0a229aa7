import { StewardError } from '../../../shared/base/errors.ts';
import { linesGained } from '../../../shared/review/history/blame.ts';
import type { Touch, Version } from '../../../shared/review/history/version.ts';
import { wipeAmong } from '../../../shared/review/history/wipe.ts';
import { sizeIn, type SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { isomorphicGit } from '../../platform/git/store.ts';
import { commitsFrom, timeOf } from '../../platform/git/walk.ts';
import type { Source } from './source.ts';
import type { Edit, Step } from './steps.ts';

const touchOf = (
  { path, renamedFrom, previous, before, after }: Edit,
  all: readonly Edit[],
  unit: SizeUnit,
): Touch => ({
  path,
  kind: renamedFrom ? 'rename' : before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
  renamedFrom,
  previous,
  added: linesGained(before, after).length,
  removed: linesGained(after, before).length,
  size: sizeIn(unit, after ?? ''),
  wipe: wipeAmong({ before, after }, all),
});

/** Says who made a version, when and why. With `file`, says who wrote that file's part of it. */
export const headingOf = async (
  source: Source,
  id: Oid,
  commit: Commit,
  file: string | undefined,
): Promise<Omit<Version, 'files'>> => ({
  id,
  time: timeOf(commit),
  subject: commit.message.split('\n')[0] ?? '',
  ...(await source.originOf(commit, file)),
});

export const versionOf = async (
  source: Source,
  { id, commit, edits, all }: Step,
  unit: SizeUnit = 'characters',
): Promise<Version> => ({
  ...(await headingOf(source, id, commit, edits.length === 1 ? edits[0]?.path : undefined)),
  machine: source.machine,
  files: edits.map((edit) => touchOf(edit, all, unit)),
});

const DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?$/;

/** `version` is the start of a commit id, or a date. A date means the last version up to the end of that day or minute. */
export async function commitNamed({ store, head }: Source, version: string): Promise<Oid | undefined> {
  if (DATE.test(version)) {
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
      `"${version}" is no version.`,
      'Give an id from `steward history`, or a date such as 2026-09-24.',
    );
  const oid = await (await isomorphicGit()).expandOid({ ...store.repo, oid: version }).catch(() => undefined);
  for await (const [id] of commitsFrom(store, oid && head)) if (id === oid) return id;
  return undefined;
}
