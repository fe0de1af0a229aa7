// The commits that may have changed some paths. Most leave a given file alone, and the system's git finds the rest many times sooner.
import { runGit } from '../git/system.ts';
import { commitsFrom } from '../git/walk.ts';
import type { Commit, Oid } from '../git/formats.ts';
import type { Source } from './source.ts';

const FIRST_PAGE = 200;
const SECONDS = 120;

/** Undefined where git is not installed, or will not read this repository. */
async function listed(
  { context, store, head = '', inTree, inProject }: Source,
  names: readonly string[],
  most: number,
): Promise<Oid[] | undefined> {
  const paths = names.map((name) => `:(top,literal)${inTree}${name.slice(inProject.length)}`);
  const { kind, output } = await runGit(
    context,
    [
      `--git-dir=${store.gitdir}`,
      '--no-replace-objects',
      'rev-list',
      '--full-history',
      `--max-count=${most}`,
      head,
      '--',
      ...paths,
    ],
    SECONDS,
  );
  return kind === 'done' ? output.split('\n').filter(Boolean) : undefined;
}

/** Newest first. `names` may grow on the way, as a file's earlier names turn up. Without git, it is every commit. */
export async function* commitsTouching(
  source: Source,
  names: ReadonlySet<string>,
): AsyncGenerator<readonly [Oid, Commit]> {
  const { store, head, inProject } = source;
  let last: Oid | undefined;
  const isNarrow = [...names].every((name) => name.startsWith(inProject) && name !== inProject);
  for (let most = FIRST_PAGE; head && isNarrow; most = -1) {
    const asked = [...names];
    const oids = await listed(source, asked, most);
    if (!oids) break;
    for (const oid of oids.slice(last ? oids.indexOf(last) + 1 : 0)) {
      const commit = await store.readCommit(oid);
      // In a shallow clone the oldest ones come without their parents.
      yield [(last = oid), { ...commit, parent: commit.parent.filter((parent) => store.objects.has(parent)) }];
      if (names.size > asked.length) break;
    }
    if (names.size === asked.length && oids.length !== most) return;
  }
  for await (const entry of commitsFrom(store, head)) {
    if (!last) yield entry;
    else if (entry[0] === last) last = undefined;
  }
}
