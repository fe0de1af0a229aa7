// Each sync leaves a few small files in a store, and each fetch over HTTP a pack. Only the system's git can join them.
import fs from 'node:fs';
import path from 'node:path';
import { DAY_MS } from '../../shared/text/time.ts';
import type { Context } from '../context.ts';
import { orNothing } from '../disk/errors.ts';
import { runGit } from './system.ts';

/** Ids are spread evenly, so one folder of the 256 tells: this is about 3,000 in all. */
const MOST_LOOSE_IN_ONE = 12;
const MOST_PACKS = 40;
const SECONDS = 600;

/** It deletes no object, so whatever works in the repository meanwhile loses none. Where it fails, it waits a day. */
export async function repackIfDue(context: Context, gitdir: string): Promise<void> {
  const namesIn = (folder: string): string[] =>
    orNothing(() => fs.readdirSync(path.join(gitdir, 'objects', folder))) ?? [];
  const isDue = (): boolean =>
    namesIn('17').length > MOST_LOOSE_IN_ONE ||
    namesIn('pack').filter((name) => name.endsWith('.pack')).length > MOST_PACKS;
  const failed = path.join(gitdir, 'steward-repack-failed');
  if (!isDue() || Date.now() - (fs.statSync(failed, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;

  context.progress('Packing old versions…');
  const git = (...args: string[]): Promise<unknown> =>
    runGit(
      context,
      [`--git-dir=${gitdir}`, '-c', 'core.fsync=committed', '-c', 'pack.windowMemory=64m', ...args],
      SECONDS,
    );
  await git('repack', '-a', '-d', '--keep-unreachable', '--quiet');
  // With this, git finds one file's history without opening each commit.
  await git('commit-graph', 'write', '--reachable', '--changed-paths', '--no-progress');
  orNothing(() => (isDue() ? fs.writeFileSync(failed, '') : fs.rmSync(failed, { force: true })));
}
