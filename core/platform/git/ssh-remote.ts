import { StewardError } from '../../../shared/base/errors.ts';
import type { LocalSystem } from '../context.ts';
import type { Oid } from './formats.ts';
import { createBranchMovedError, createRemoteError, getBranchRef, RemoteTimeoutError, type Remote } from './remote.ts';
import type { GitStore } from './store.ts';
import { runGit } from './system.ts';

/** Listing refs is fast. Sending or receiving a large history takes longer. */
const TIMEOUT_SECONDS = { 'ls-remote': 45, fetch: 600, push: 600 };

const GIT_SETTINGS = ['-c', 'gc.auto=0', '-c', 'maintenance.auto=false', '-c', 'core.fsync=committed'];

const KNOWN_ERRORS: readonly (readonly [stderr: RegExp, cause: string, next: string])[] = [
  [/HOST IDENTIFICATION HAS CHANGED/, 'has changed its host key', 'Find out why before you change known_hosts.'],
  [
    /Host key verification failed/,
    'has a host key that this machine does not know',
    'Connect once with `ssh`, as the user that Steward runs as, and check the key.',
  ],
  [
    /Permission denied/,
    'refused this machine’s SSH key',
    'Allow that key there. It must have no passphrase, or be loaded in ssh-agent.',
  ],
  [
    /does not appear to be a git repository|not found|not exist/i,
    'is not a git repository',
    'Check the address, and that the repository exists.',
  ],
];

/** Uses the system's git, so that the user's ssh config, keys and ssh-agent all apply. */
export function createSshRemote(system: LocalSystem, address: string): Remote {
  const failure = (cause: string, next: string): StewardError => createRemoteError(address, cause, next);

  async function git(
    store: GitStore,
    verb: keyof typeof TIMEOUT_SECONDS,
    options: readonly string[],
    refs: readonly string[],
    branch = '',
  ): Promise<string> {
    const args = [`--git-dir=${store.gitdir}`, ...GIT_SETTINGS, verb, ...options, '--', address, ...refs];
    const outcome = await runGit(system, args, TIMEOUT_SECONDS[verb]);
    if (outcome.kind === 'done') return outcome.output;
    if (outcome.kind === 'missing')
      throw failure('uses SSH, so git must be installed', 'Install git, or use the repository’s https:// address.');
    if (outcome.kind !== 'failed') throw new RemoteTimeoutError(address);

    const { output, stderr } = outcome;
    if (/\((?:fetch first|non-fast-forward|failed to update ref)\)|cannot lock ref/.test(output + stderr))
      throw createBranchMovedError(branch);
    const serverMessage = stderr.match(/(?<=^remote: ).*\S/gm)?.join(' ');
    if (output.includes('[remote rejected]'))
      throw failure(
        `refused "${branch}": ${serverMessage ?? 'it gave no reason'}`,
        'Allow pushes to that branch there, then try again.',
      );
    const known = KNOWN_ERRORS.find(([pattern]) => pattern.test(stderr));
    if (known) throw failure(known[1], known[2]);
    const [firstLine] = stderr.trim().split(/\r?\n/);
    throw failure(`cannot be reached (${firstLine})`, 'Check the address and the network, then try again.');
  }

  return {
    async fetch(store, branches) {
      const listed = (await git(store, 'ls-remote', ['--heads'], [])).split('\n').map((line) => line.split('\t'));
      const tips = new Map<string, Oid>();
      const wanted: string[] = [];
      for (const branch of branches) {
        const tip = listed.find(([, ref]) => ref === getBranchRef(branch))?.[0];
        if (!tip) continue;
        tips.set(branch, tip);
        // An interrupted fetch can leave a commit without its files. Only a commit that a local ref points to is known to be complete.
        if (tip !== (await store.readRef(getBranchRef(branch)))) wanted.push(getBranchRef(branch));
      }
      if (wanted.length > 0) await git(store, 'fetch', ['--quiet', '--no-tags', '--no-recurse-submodules'], wanted);
      return tips;
    },

    async push(store, branch, oid) {
      await git(store, 'push', ['--porcelain', '--no-verify'], [`${oid}:${getBranchRef(branch)}`], branch);
    },
  };
}
