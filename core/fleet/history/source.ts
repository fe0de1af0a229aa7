// Opens one of three kinds of history: of a fleet, of an agent's machine, or of a folder in any git repository.
import fs from 'node:fs';
import path from 'node:path';
import { normalize } from 'pathe';
import { StewardError } from '../../../shared/base/errors.ts';
import { memoize, once } from '../../../shared/base/memoize.ts';
import { getAgentFolder, isContentFile, isUserEditable } from '../../../shared/base/paths/fleet-layout.ts';
import { findPathProblem } from '../../../shared/base/paths/path-rules.ts';
import type { Origin } from '../../../shared/review/history/origin.ts';
import { listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import type { Context } from '../../platform/context.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import type { Commit, Oid } from '../../platform/git/formats.ts';
import { getBranchRef, MAIN_BRANCH } from '../../platform/git/remote.ts';
import { GitStore } from '../../platform/git/store.ts';
import { getAgentBranch } from '../../protocol/branches.ts';
import { getCommitKind, listAddedRecords } from '../repository/actions.ts';
import { openFleetStore } from '../repository/git-folder.ts';
import { isMadeBySteward } from '../repository/trailers.ts';

export interface HistorySource {
  readonly context: Context;
  readonly store: GitStore;
  readonly head: Oid | undefined;
  /** The path of the files' folder in each commit, and in the open project. Each is empty or ends in `/`. */
  readonly treePrefix: string;
  readonly projectPrefix: string;
  /** The agent, if this is the history of its machine. */
  readonly machine?: string;
  includes(file: string): boolean;
  isNote(file: string): Promise<boolean>;
  readOrigin(commit: Commit): Promise<Origin>;
}

async function readFleetOrigin(store: GitStore, commit: Commit): Promise<Origin> {
  const [{ parent, author }, kind] = [commit, getCommitKind(commit)];
  if (!isMadeBySteward(commit)) return { kind: 'git', author: author.name };
  if (parent.length > 1) return { kind: 'merge' };
  if (kind === 'undo' || kind === 'import' || kind === 'task') return { kind };
  if (kind === 'edit') return { kind: 'steward' };
  if (kind === undefined) return { kind: parent.length === 0 ? 'template' : 'folder' };
  // A record of notes can be large, and its path says enough.
  if (kind === 'record' || kind === 'reopen') {
    const agents = (await listAddedRecords(store, commit)).flatMap(([record]) => record.split('/')[2] ?? []);
    return { kind, agents: [...new Set(agents)] };
  }
  const { readAddedDecisions } = await import('../agents/decisions.ts');
  const decisions = await readAddedDecisions(store, commit, {});
  return decisions.length > 0 ? { kind: 'decision', decisions } : { kind: 'steward' };
}

/**
 * Loads an agent only when one of its files is asked for. One that is retired or cannot be read has no notes: the
 * versions must be listed even while steward.yaml is broken, because restoring one of them fixes it.
 */
function createNoteTest(context: Context, root: string): HistorySource['isNote'] {
  const readFleet = once(async () => (await import('../repository/fleet.ts')).Fleet.read(context, root));
  const getLookup = memoize(async (agent: string) => {
    const { createAgentFileLookup } = await import('../review/policy.ts');
    return readFleet()
      .then((fleet) => createAgentFileLookup(fleet, agent))
      .catch(() => undefined);
  });
  return async (file) => {
    const agent = /^agents\/([^/]+)\//.exec(file)?.[1];
    return agent !== undefined && ((await getLookup(agent))?.(file).reach.isNote ?? false);
  };
}

/** `.git` may be in a parent folder. In a linked worktree it is a file that points to the real folder. */
async function openFolderHistory(context: Context, root: string): Promise<HistorySource> {
  const repositoryRoot = listFoldersUpward(normalize(root)).find((folder) => fs.existsSync(path.join(folder, '.git')));
  if (!repositoryRoot)
    throw new StewardError(
      'missing',
      `${root} is not in a git repository, so it has no history.`,
      'Add it to a fleet, and Steward will record its history from then on.',
    );
  const readLine = (file: string): string => fs.readFileSync(file, 'utf8').trim();
  const readPointer = (file: string, base: string): string | undefined =>
    tryOrUndefined(() => path.resolve(base, readLine(file).replace(/^gitdir: /, '')));
  const gitdir = readPointer(path.join(repositoryRoot, '.git'), repositoryRoot) ?? path.join(repositoryRoot, '.git');
  const store = new GitStore(readPointer(path.join(gitdir, 'commondir'), gitdir) ?? gitdir);
  const head = readLine(path.join(gitdir, 'HEAD'));
  const relativePath = normalize(path.relative(repositoryRoot, root));
  return {
    context,
    store,
    head: head.startsWith('ref: ') ? await store.readRef(head.slice('ref: '.length)) : head,
    treePrefix: relativePath === '.' ? '' : `${relativePath}/`,
    projectPrefix: '',
    includes: (file) => !findPathProblem(file),
    isNote: async () => false,
    readOrigin: async ({ author }) => ({ kind: 'repository', author: author.name }),
  };
}

/** With `machine`, opens the snapshots of that agent's machine. They also contain rejected, wiped and undecided text. */
export async function openHistory(context: Context, root: string, machine?: string): Promise<HistorySource> {
  if (!isFleet(root)) return openFolderHistory(context, root);
  const store = openFleetStore(root);
  const branch = machine === undefined ? MAIN_BRANCH : getAgentBranch(machine);
  const source = {
    context,
    store,
    head: await store.readRef(getBranchRef(branch)),
    isNote: createNoteTest(context, root),
  };
  if (machine === undefined) {
    const readOrigin: HistorySource['readOrigin'] = (commit) => readFleetOrigin(store, commit);
    return { ...source, treePrefix: '', projectPrefix: '', includes: isUserEditable, readOrigin };
  }
  return {
    ...source,
    treePrefix: 'files/',
    projectPrefix: getAgentFolder(machine),
    machine,
    includes: isContentFile,
    readOrigin: async () => ({ kind: 'machine', agents: [machine] }),
  };
}
