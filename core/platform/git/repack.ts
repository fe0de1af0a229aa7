// Each sync leaves a few small files in a repository, and each fetch over HTTP leaves a pack. The system's git combines them.
import fs from 'node:fs';
import path from 'node:path';
import type { Problem } from '../../../shared/base/errors.ts';
import { DAY_MS } from '../../../shared/base/text/time.ts';
import type { Context } from '../context.ts';
import { listNames, tryOrUndefined } from '../disk/errors.ts';
import type { ProgramResult } from '../disk/program.ts';
import { runGit } from './system.ts';

/** Ids are spread evenly over 256 folders, so counting one is enough. This means about 3,000 loose objects in all. */
const MAX_LOOSE_PER_FOLDER = 12;
const MAX_PACKS = 40;
const TIMEOUT_SECONDS = 600;

/**
 * Returns the problem if git could not do it. After a failure, it waits a day before it tries again.
 * It deletes no object, so other programs can keep working in the repository.
 */
export async function repackIfDue(context: Context, gitdir: string): Promise<Problem | undefined> {
  const isDue = (): boolean =>
    listNames(path.join(gitdir, 'objects', '17')).length > MAX_LOOSE_PER_FOLDER ||
    listNames(path.join(gitdir, 'objects', 'pack')).filter((name) => name.endsWith('.pack')).length > MAX_PACKS;
  const failureMarker = path.join(gitdir, 'steward-repack-failed');
  if (!isDue() || Date.now() - (fs.statSync(failureMarker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS)
    return undefined;

  context.progress('Packing old versions…');
  const options = [`--git-dir=${gitdir}`, '-c', 'core.fsync=committed', '-c', 'pack.windowMemory=64m'];
  const git = (...args: string[]): Promise<ProgramResult> => runGit(context, [...options, ...args], TIMEOUT_SECONDS);
  const { kind } = await git('repack', '-a', '-d', '--keep-unreachable', '--quiet');
  const message = `${gitdir} keeps growing, because old versions could not be packed.`;
  if (kind === 'missing') return { kind, message, next: 'Install git on this machine.' };
  // With the graph, git finds one file's history without opening each commit.
  if (kind === 'done') await git('commit-graph', 'write', '--reachable', '--changed-paths', '--no-progress');
  tryOrUndefined(() => (isDue() ? fs.writeFileSync(failureMarker, '') : fs.rmSync(failureMarker, { force: true })));
  return kind === 'done' ? undefined : { kind: 'disk', message, next: 'Run `git repack -adk` there to see why.' };
}
