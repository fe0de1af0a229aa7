// Finds the commits that may have changed the given paths. In a long history, the system's git skips the other commits
// more than ten times faster than Steward can.
import { PassThrough } from 'node:stream';
import { BOM } from '../../../shared/base/text/lines.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { runGit } from '../../platform/git/system.ts';
import { walkCommits } from '../../platform/git/walk.ts';
import type { HistorySource } from './source.ts';

const FIRST_PAGE_SIZE = 200;
const GIT_TIMEOUT_SECONDS = 120;

/** A longer line may not fit in an argument. */
const MAX_SEARCHED_LENGTH = 4_000;

/** The arguments that list the commits. With `line`, only those that change how many copies of it a file has. */
function getListArguments(line: string | undefined): string[] {
  if (line === undefined || line.length > MAX_SEARCHED_LENGTH || /[\0\r\p{Cs}]/u.test(line)) return ['rev-list'];
  const pattern = `^(${BOM})?${line.replace(/[\\.[(){*+?^$|]/g, '\\$&')}\r?$`;
  // Unlike rev-list, log follows the user's settings. None of them may change the result, or start a program.
  const plain = ['--no-follow', '--no-renames', '--no-textconv', '--no-ext-diff', '--no-show-signature', '--no-patch'];
  return ['log', ...plain, '--root', '-m', '--format=%H', '--pickaxe-regex', `-S${pattern}`];
}

/** Yields each id as soon as git finds it. A final undefined means that git is not installed, or has failed. */
async function* listCommitsWithGit(
  { context, store, head = '', treePrefix, projectPrefix }: HistorySource,
  names: readonly string[],
  maxCount: number,
  line: string | undefined,
): AsyncGenerator<Oid | undefined> {
  const paths = names.map((name) => `:(top,literal)${treePrefix}${name.slice(projectPrefix.length)}`);
  const args = [
    `--git-dir=${store.gitdir}`,
    '--no-replace-objects',
    ...getListArguments(line),
    '--full-history',
    `--max-count=${maxCount}`,
    head,
  ];
  const chunks = new PassThrough({ encoding: 'latin1' });
  const exit = runGit(context, [...args, '--', ...paths], GIT_TIMEOUT_SECONDS, {
    onOutput: (chunk) => chunks.write(chunk),
  }).finally(() => chunks.end());
  let [partialLine, last] = ['', ''];
  for await (const chunk of chunks as AsyncIterable<string>) {
    const lines = (partialLine + chunk).split('\n');
    partialLine = lines.pop() ?? '';
    // A merge is printed once for each parent.
    for (const id of lines) if (id !== last) yield (last = id);
  }
  if ((await exit).kind !== 'done') yield undefined;
}

/**
 * Yields the newest first. The caller may add a file's earlier names to `names` during the walk. With `line`, commits
 * that neither add nor remove that line may be left out. Without git, yields every commit.
 */
export async function* walkCandidateCommits(
  source: HistorySource,
  names: ReadonlySet<string>,
  line?: string,
): AsyncGenerator<readonly [Oid, Commit]> {
  const { store, head, projectPrefix } = source;
  let lastYielded: Oid | undefined;
  const canFilterByPath = [...names].every((name) => name.startsWith(projectPrefix) && name !== projectPrefix);
  let hasGit = true;
  // The first commit with a line is usually the only one needed, and git would search the whole history for a second.
  for (let maxCount = line === undefined ? FIRST_PAGE_SIZE : 1; head && canFilterByPath && hasGit; maxCount = -1) {
    const requested = [...names];
    let [commitCount, isNew] = [0, lastYielded === undefined];
    for await (const oid of listCommitsWithGit(source, requested, maxCount, line)) {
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
