// Finds past wipes in a folder. For a fleet it also searches the agents' snapshots, since a wipe there may never have reached the inbox.
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { Version } from '../../../shared/review/history/version.ts';
import { wipeAmong } from '../../../shared/review/history/wipe.ts';
import type { SizeUnit } from '../../../shared/runtimes/common/boot/boot.ts';
import { wipeOf } from '../../../shared/sync/merge/wipe.ts';
import type { Commit } from '../../platform/git/formats.ts';
import { commitsFrom, filesChanged, oidAt } from '../../platform/git/walk.ts';
import type { Source } from './source.ts';
import { editsOf, type Step } from './steps.ts';
import { versionOf } from './versions.ts';

/** A quick check that avoids the slow search for renames. Most commits only add a file or append to one. */
async function mayWipe(source: Source, commit: Commit, only: string): Promise<boolean> {
  const { store, inTree, inProject } = source;
  const tree = await oidAt(store, commit.tree, inTree);
  for (const parent of commit.parent) {
    const old = await oidAt(store, (await store.readCommit(parent)).tree, inTree);
    for (const [file, oldBlob, newBlob] of await filesChanged(store, old, tree, inProject)) {
      if (!oldBlob || !file.startsWith(only) || !source.includes(file)) continue;
      const [before, after] = [await store.readText(oldBlob), newBlob && (await store.readText(newBlob))];
      if (!after?.startsWith(before) && wipeOf(before, after)) return true;
    }
  }
  return false;
}

/** Yields the steps that wiped a file, without their other edits. */
async function* wipesIn(source: Source, only: string): AsyncGenerator<Step> {
  for await (const [id, commit] of commitsFrom(source.store, source.head)) {
    const all = (await mayWipe(source, commit, only)) ? await editsOf(source, commit) : [];
    const edits = all.filter((edit) => edit.path.startsWith(only) && wipeAmong(edit, all));
    if (edits.length > 0) yield { id, commit, edits, all };
  }
}

/** Lists the newest first. A wipe that was accepted or deployed appears in two sources, and is listed only for the first. */
export async function listWipes(
  sources: readonly Source[],
  { path, most, unit }: { path: string; most: number; unit?: SizeUnit | undefined },
): Promise<{ versions: Version[]; more: boolean }> {
  const versions: Version[] = [];
  const listedIn = new Map<string, Source>();
  for (const source of sources) {
    let found = 0;
    for await (const step of wipesIn(source, path)) {
      const edits = step.edits.filter((edit) => {
        const key = shortHash(edit.path, edit.before, edit.after);
        if (!listedIn.has(key)) listedIn.set(key, source);
        return listedIn.get(key) === source;
      });
      if (edits.length === 0) continue;
      versions.push(await versionOf(source, { ...step, edits }, unit));
      if (++found > most) break;
    }
  }
  const sorted = sources.length > 1 ? versions.toSorted((a, b) => b.time.localeCompare(a.time)) : versions;
  return { versions: sorted.slice(0, most), more: versions.length > most };
}
