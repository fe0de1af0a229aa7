// Opens one of three kinds of history: of a fleet, of an agent's machine, or of a folder in any git repository.
import fs from 'node:fs';
import path from 'node:path';
import { normalize } from 'pathe';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE, getAgentFolder, isContentFile, isUserEditable } from '../../../shared/base/paths/fleet-layout.ts';
import { findPathProblem } from '../../../shared/base/paths/path-rules.ts';
import { formatList } from '../../../shared/base/text/format.ts';
import type { VersionOrigin } from '../../../shared/review/history/version.ts';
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
  getOrigin(commit: Commit, file?: string): Promise<VersionOrigin>;
}

const EDITED_IN_STEWARD = 'You, in Steward';

async function getFleetCommitOrigin(store: GitStore, commit: Commit, file = ''): Promise<VersionOrigin> {
  const [{ parent, author }, kind] = [commit, getCommitKind(commit)];
  const origin = (by: string): VersionOrigin => ({ by, agents: [] });
  if (!isMadeBySteward(commit)) return origin(`Committed with git, as ${author.name}`);
  if (parent.length > 1) return origin('You, in a merge');
  if (kind === 'undo') return origin('You, with undo');
  if (kind === 'import') return origin(file === CONFIG_FILE ? EDITED_IN_STEWARD : 'Imported');
  if (kind === 'task') return origin('Steward');
  if (kind === 'edit') return origin(EDITED_IN_STEWARD);
  const added = await listAddedRecords(store, commit);
  const decidedAgents = [
    ...new Set(added.flatMap(([record]) => /^\.steward\/agents\/([^/]+)\/decisions\//.exec(record)?.[1] ?? [])),
  ];
  const fileOwners = decidedAgents.filter((agent) => file.startsWith(getAgentFolder(agent)));
  const agents = fileOwners.length > 0 ? fileOwners : decidedAgents;
  if (agents.length === 0) return origin(parent.length === 0 ? 'Steward’s template' : 'Edited in the fleet’s folder');
  return { by: `${formatList(agents)}, ${kind === 'decision' ? 'accepted by you' : 'accepted automatically'}`, agents };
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
    getOrigin: async ({ author }) => ({ by: `Committed as ${author.name}`, agents: [] }),
  };
}

/** With `machine`, opens the snapshots of that agent's machine. They also contain rejected, wiped and undecided text. */
export async function openHistory(context: Context, root: string, machine?: string): Promise<HistorySource> {
  if (!isFleet(root)) return openFolderHistory(context, root);
  const store = openFleetStore(root);
  const branch = machine === undefined ? MAIN_BRANCH : getAgentBranch(machine);
  const source = { context, store, head: await store.readRef(getBranchRef(branch)) };
  if (machine === undefined) {
    const getOrigin: HistorySource['getOrigin'] = (commit, file) => getFleetCommitOrigin(store, commit, file);
    return { ...source, treePrefix: '', projectPrefix: '', includes: isUserEditable, getOrigin };
  }
  return {
    ...source,
    treePrefix: 'files/',
    projectPrefix: getAgentFolder(machine),
    machine,
    includes: isContentFile,
    getOrigin: async () => ({ by: `On the machine of ${machine}`, agents: [] }),
  };
}
