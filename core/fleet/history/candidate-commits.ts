// Finds the commits that may have changed some paths. Most commits do not, and in a long history the system's git
// skips those more than ten times faster than Steward can.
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
  most: number,
): AsyncGenerator<Oid | undefined> {
  const paths = names.map((name) => `:(top,literal)${treePrefix}${name.slice(projectPrefix.length)}`);
  const args = [
    `--git-dir=${store.gitdir}`,
    '--no-replace-objects',
    'rev-list',
    '--full-history',
    `--max-count=${most}`,
    head,
  ];
  const pieces = new PassThrough({ encoding: 'latin1' });
  const exit = runGit(context, [...args, '--', ...paths], GIT_TIMEOUT_SECONDS, {
    onOutput: (piece) => pieces.write(piece),
  }).finally(() => pieces.end());
  let rest = '';
  for await (const piece of pieces as AsyncIterable<string>) {
    const lines = (rest + piece).split('\n');
    rest = lines.pop() ?? '';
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
  let last: Oid | undefined;
  const isNarrow = [...names].every((name) => name.startsWith(projectPrefix) && name !== projectPrefix);
  let hasGit = true;
  for (let most = FIRST_PAGE_SIZE; head && isNarrow && hasGit; most = -1) {
    const asked = [...names];
    let [found, isNew] = [0, last === undefined];
    for await (const oid of listCommitsWithGit(source, asked, most)) {
      found++;
      if (!oid) hasGit = false;
      else if (isNew) {
        const commit = await store.readCommit(oid);
        // In a shallow clone, the parents of the oldest commits are missing.
        yield [(last = oid), { ...commit, parent: commit.parent.filter((parent) => store.objects.has(parent)) }];
        if (names.size > asked.length) break;
      } else isNew = oid === last;
    }
    if (hasGit && names.size === asked.length && found !== most) return;
  }
  for await (const entry of walkCommits(store, head)) {
    if (!last) yield entry;
    else if (entry[0] === last) last = undefined;
  }
}
