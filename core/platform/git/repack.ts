// Each sync leaves a few small files in a store, and each fetch over HTTP a pack. The system's git joins them best.
import fs from 'node:fs';
import path from 'node:path';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import type { Context } from '../context.ts';
import { attempt, orNothing } from '../disk/errors.ts';
import type { Exit } from '../disk/program.ts';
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
  const git = (...args: string[]): Promise<Exit> =>
    runGit(
      context,
      [`--git-dir=${gitdir}`, '-c', 'core.fsync=committed', '-c', 'pack.windowMemory=64m', ...args],
      SECONDS,
    );
  const { kind } = await git('repack', '-a', '-d', '--keep-unreachable', '--quiet');
  // With the graph, git finds one file's history without opening each commit.
  if (kind === 'done') await git('commit-graph', 'write', '--reachable', '--changed-paths', '--no-progress');
  else await attempt(async () => (await import('./gather.ts')).gather(gitdir));
  orNothing(() => (isDue() ? fs.writeFileSync(failed, '') : fs.rmSync(failed, { force: true })));
}
