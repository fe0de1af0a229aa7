// Finds the commits that may have changed the given paths. In a long history, the system's git skips the other commits
// more than ten times faster than Steward can.
import { PassThrough } from 'node:stream';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { runGit } from '../../platform/git/system.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import type { HistorySource } from './source.ts';

const FIRST_PAGE_SIZE = 200;
const GIT_TIMEOUT_SECONDS = 120;

/** Yields each id as soon as git finds it. A final undefined means that git is not installed, or has failed. */
async function* listCommitsWithGit(
  { context, store, head = '', treePrefix, projectPrefix }: HistorySource,
  names: readonly string[],
  maxCount: number,
): AsyncGenerator<Oid | undefined> {
  const paths = names.map((name) => `:(top,literal)${treePrefix}${name.slice(projectPrefix.length)}`);
  const args = [
    `--git-dir=${store.gitdir}`,
    '--no-replace-objects',
    'rev-list',
    '--full-history',
    `--max-count=${maxCount}`,
    head,
  ];
  const chunks = new PassThrough({ encoding: 'latin1' });
  const exit = runGit(context, [...args, '--', ...paths], GIT_TIMEOUT_SECONDS, {
    onOutput: (chunk) => chunks.write(chunk),
  }).finally(() => chunks.end());
  let partialLine = '';
  for await (const chunk of chunks as AsyncIterable<string>) {
    const lines = (partialLine + chunk).split('\n');
    partialLine = lines.pop() ?? '';
    yield* lines;
  }
  if ((await exit).kind !== 'done') yield undefined;
}

/** Yields the newest first. The caller may add a file's earlier names to `names` during the walk. Without git, yields every commit. */
export async function* walkCandidateCommits(
  source: HistorySource,
  names: ReadonlySet<string>,
): AsyncGenerator<readonly [Oid, Commit]> {
  const { store, head, projectPrefix } = source;
  let lastYielded: Oid | undefined;
  const canFilterByPath = [...names].every((name) => name.startsWith(projectPrefix) && name !== projectPrefix);
  let hasGit = true;
  for (let maxCount = FIRST_PAGE_SIZE; head && canFilterByPath && hasGit; maxCount = -1) {
    const requested = [...names];
    let [commitCount, isNew] = [0, lastYielded === undefined];
    for await (const oid of listCommitsWithGit(source, requested, maxCount)) {
      commitCount++;
      if (!oid) hasGit = false;
      else if (isNew) {
        const commit = await store.readCommit(oid);
        // In a shallow clone, the parents of the oldest commits are missing.
        yield [(lastYielded = oid), { ...commit, parent: commit.parent.filter((parent) => store.objects.has(parent)) }];
        if (names.size > requested.length) break;
      } else isNew = oid === lastYielded;
    }
    if (hasGit && names.size === requested.length && commitCount !== maxCount) return;
  }
  for await (const entry of walkCommits(store, head)) {
    if (!lastYielded) yield entry;
    else if (entry[0] === lastYielded) lastYielded = undefined;
  }
}
