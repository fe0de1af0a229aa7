import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import { findAddedLines } from '../../../shared/review/history/blame.ts';
import { describeOrigin, type Origin, type OriginScope } from '../../../shared/review/history/origin.ts';
import type { HistoryVersion, VersionFile } from '../../../shared/review/history/version.ts';
import { measureText, type SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { detectWipe, type Wipe } from '../../../shared/sync/merge/detect-wipe.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { loadIsomorphicGit } from '../../platform/git/store.ts';
import { getCommitTime, walkCommits } from '../../platform/git/walk.ts';
import type { HistorySource } from './source.ts';
import { readCommitEdits, type HistoryEdit, type HistoryStep } from './steps.ts';

const summarizeEdit = (
  { path, renamedFrom, previous, before, after }: HistoryEdit,
  unit: SizeUnit,
): Omit<VersionFile, 'wipe' | 'isNote'> => ({
  path,
  kind: renamedFrom ? 'rename' : before === undefined ? 'create' : after === undefined ? 'delete' : 'edit',
  renamedFrom,
  previous,
  added: findAddedLines(before, after).length,
  removed: findAddedLines(after, before).length,
  size: measureText(unit, after ?? ''),
});

/** The subject of a commit in format 1, or of one that also has reviewed files, would call notes accepted. */
function getSubject({ commit, edits }: HistoryStep, origin: Origin, { isNote }: OriginScope): string {
  const subject = commit.message.split('\n')[0] ?? '';
  const isAccepted = origin.kind === 'record' || (origin.kind === 'decision' && isNote);
  return isAccepted && !subject.startsWith('Record') ? `Record changes to ${pluralize(edits.length, 'note')}` : subject;
}

/** Says who made a version, when and why. */
export const describeVersion = (
  step: HistoryStep,
  origin: Origin,
  scope: OriginScope,
): Omit<HistoryVersion, 'files'> => ({
  id: step.id,
  time: getCommitTime(step.commit),
  subject: getSubject(step, origin, scope),
  ...describeOrigin(origin, scope),
});

/** The code that finds moves is loaded only if a file lost much of its text. */
export async function findWipes(
  source: HistorySource,
  { id, commit, edits }: HistoryStep,
): Promise<Map<HistoryEdit, Wipe>> {
  const losses = edits.filter(({ before, after }) => detectWipe(before, after));
  if (losses.length === 0) return new Map();
  const { detectVersionWipe } = await import('../../../shared/review/history/wipe.ts');
  const allEdits = await readCommitEdits(source, id, commit);
  return new Map(
    losses.flatMap((edit) => {
      const wipe = detectVersionWipe(edit, allEdits);
      return wipe ? [[edit, wipe]] : [];
    }),
  );
}

export async function toHistoryVersion(
  source: HistorySource,
  step: HistoryStep,
  unit: SizeUnit = 'characters',
): Promise<HistoryVersion> {
  const { commit, edits } = step;
  const origin = await source.readOrigin(commit);
  // What was recorded is no wipe, or it would have come to the inbox. It is a regenerated report, or a note that was tidied away.
  const wipes = origin.kind === 'record' || origin.kind === 'reopen' ? undefined : await findWipes(source, step);
  const files: VersionFile[] = [];
  for (const edit of edits)
    files.push({
      ...summarizeEdit(edit, unit),
      wipe: wipes?.get(edit),
      isNote: origin.kind === 'record' || (await source.isNote(edit.path)),
    });
  const reviewed = files.filter(({ isNote }) => !isNote);
  const scope = {
    files: (reviewed.length > 0 ? reviewed : files).map(({ path }) => path),
    isNote: reviewed.length === 0,
  };
  // Adding an agent imports its files, but not its settings.
  const isSetting = origin.kind === 'import' && files.every(({ path }) => path === CONFIG_FILE);
  return {
    ...describeVersion(step, isSetting ? { kind: 'steward' } : origin, scope),
    machine: source.machine,
    files: [...reviewed, ...files.filter(({ isNote }) => isNote)],
  };
}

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
