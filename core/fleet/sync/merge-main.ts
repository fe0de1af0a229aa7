// Merges the steward's work from another computer.
import fs from 'node:fs';
import path from 'node:path';
import { getErrorMessage, StewardError } from '../../../shared/base/errors.ts';
import { diffFiles, pickByKey } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, isContentFile, isFleetFile, isUserEditable } from '../../../shared/base/paths/fleet-layout.ts';
import { mergeDraft } from '../../../shared/base/text/merge-draft.ts';
import type { FleetMergeResult } from '../../../shared/preview/deploy/delivery.ts';
import { findConfigProblem, parseConfig } from '../../../shared/sync/fleet/config.ts';
import { mergeKeepingBoth } from '../../../shared/sync/merge/merge-files.ts';
import { renameClashingFiles } from '../../../shared/sync/protocol/path-clashes.ts';
import { dedupeDisputes } from '../../../shared/sync/steward/decision.ts';
import { readText, replaceText } from '../../platform/disk/folder.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { hashBlob } from '../../platform/git/store.ts';
import { isFileLeaf, readLeafTexts, type TreeLeaf, type TreeLeaves } from '../../platform/git/trees.ts';
import { readCommitLeaves } from '../repository/commit.ts';
import type { Fleet } from '../repository/fleet.ts';
import { pickContentFiles, reconcileFleetDecisions } from '../review/concurrent.ts';

function mergeConfig(base: string, ours: string, theirs: string): string {
  const conflictError = (cause: string): StewardError =>
    new StewardError(
      'refused',
      `${CONFIG_FILE} has conflicting changes from two computers: ${cause}`,
      'Make that setting the same here, then try again. Nothing was changed.',
    );
  const problem = findConfigProblem(theirs);
  // A newer format is not a conflict, and no edit here would fix it.
  if (problem?.kind === 'refused') throw StewardError.from(problem);
  const merge = mergeDraft(base, ours, theirs);
  const [overlap] = merge.overlaps;
  if (overlap)
    throw conflictError(`the other has "${overlap.disk.trim()}" where this one has "${overlap.mine.trim()}".`);
  try {
    parseConfig(merge.text());
  } catch (error) {
    throw conflictError(getErrorMessage(error));
  }
  return merge.text();
}

export const isSafeRepositoryPath = (file: string): boolean => !/(?:^|[/\\])(?:\.\.|\.git)(?:[/\\]|$)/i.test(file);

/** Takes the other computer's version of files such as a README, unless this one has committed a change. Updates them on disk if they have no local edits. */
async function mergeNonFleetFiles(
  fleet: Fleet,
  base: TreeLeaves,
  ours: TreeLeaves,
  theirs: TreeLeaves,
): Promise<Map<string, TreeLeaf | null>> {
  const changes = new Map<string, TreeLeaf | null>();
  for (const file of new Set([...base.keys(), ...theirs.keys()])) {
    const [old, next] = [base.get(file), theirs.get(file)];
    if (isFleetFile(file) || old?.oid === next?.oid || ours.get(file)?.oid !== old?.oid) continue;
    changes.set(file, next ?? null);
    const isPlain = [old, next].every((leaf) => !leaf || isFileLeaf(leaf)) && isSafeRepositoryPath(file);
    const onDisk = isPlain && fs.existsSync(path.join(fleet.root, file)) ? readText(fleet.root, file) : undefined;
    if (isPlain && (onDisk === undefined ? undefined : hashBlob(onDisk)) === old?.oid)
      replaceText(fleet.root, file, onDisk, next && (await fleet.store.readText(next.oid)));
  }
  return changes;
}

export const NOTHING_MERGED: FleetMergeResult = { merged: [], clashes: [], disputes: [] };

export const combineMergeResults = (all: readonly FleetMergeResult[]): FleetMergeResult => ({
  merged: [...new Set(all.flatMap(({ merged }) => merged))],
  clashes: [...new Set(all.flatMap(({ clashes }) => clashes))],
  disputes: dedupeDisputes(all.flatMap(({ disputes }) => disputes)),
});

/** Steward's own records are never taken from unsigned commits. */
export async function mergeMain(fleet: Fleet, theirTip: Oid, isSigned: boolean): Promise<FleetMergeResult> {
  const { store } = fleet;
  const head = await fleet.commit();
  if (await store.contains(head, theirTip)) return NOTHING_MERGED;

  const fork = await store.commonAncestor(head, theirTip);
  const baseLeaves = await readCommitLeaves(store, fork);
  const theirLeaves = await readCommitLeaves(store, theirTip);
  const base = await readLeafTexts(store, baseLeaves, isFleetFile);
  const theirs = await readLeafTexts(store, theirLeaves, isFleetFile);
  const ours = fleet.files;
  const reconciled = isSigned
    ? await reconcileFleetDecisions(fleet, { fork: base, ours, theirs }, fork, theirTip)
    : undefined;
  const sides = reconciled?.fleets ?? pickContentFiles({ fork: base, ours, theirs });
  const { files, clashes } = mergeKeepingBoth(sides.fork, sides.ours, sides.theirs);
  const edits: Record<string, string | null> = {
    ...diffFiles(pickByKey(ours, isContentFile), renameClashingFiles(files)),
  };
  for (const [file, text] of Object.entries(diffFiles(base, theirs))) {
    if (isContentFile(file) || text === (ours[file] ?? null) || (!isSigned && file.startsWith('.steward/'))) continue;
    if (file === CONFIG_FILE && text !== null) edits[file] = mergeConfig(base[file] ?? '', ours[file] ?? '', text);
    // Steward's own records are JSON, which cannot be merged by lines. If both sides wrote one, the remote's version wins.
    else if (file !== CONFIG_FILE) edits[file] = text;
  }
  const changes = await mergeNonFleetFiles(fleet, baseLeaves, await readCommitLeaves(store, head), theirLeaves);
  fleet.write(edits);
  reconciled?.writeRecords();
  fleet.publishedTexts.push(...Object.values(theirs));
  const message = isSigned ? 'Merge the edits from another computer' : 'Merge the edits that were pushed to the remote';
  await fleet.commit(message, { merged: theirTip, changes, evenIfEmpty: !isSigned });
  const disputes = dedupeDisputes(reconciled?.disputes ?? []);
  return { merged: Object.keys(edits).filter(isUserEditable), clashes, disputes };
}
