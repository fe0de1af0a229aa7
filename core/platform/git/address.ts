import { fileURLToPath } from 'node:url';
import { StewardError } from '../../../shared/base/errors.ts';
import { once } from '../../../shared/base/memoize.ts';
import { resolveUserPath, type LocalSystem } from '../context.ts';
import { createFolderRemote } from './folder-remote.ts';
import type { Remote } from './remote.ts';
import { createSshRemote } from './ssh-remote.ts';

export function getRemoteKind(address: string): 'http' | 'ssh' | 'folder' {
  if (/^https?:\/\//i.test(address)) return 'http';
  return /^ssh:\/\/|^(?:[^/\\@:]+@)?[^/\\@:]{2,}:(?!\/\/)/.test(address) ? 'ssh' : 'folder';
}

/** Checks that an address is safe to store and to send to another machine. A folder's path is resolved against `base`. */
export function parseRemoteAddress(system: LocalSystem, given: string, base: string): string {
  const address = given.trim();
  const invalid = (cause: string): StewardError =>
    new StewardError(
      'invalid',
      `The remote's address ${cause}.`,
      'Give an https:// or SSH address, or the path of a bare git repository.',
    );
  if (address === '') throw invalid('is empty');
  if (getRemoteKind(address) === 'ssh') {
    // Git would treat a leading dash as an option, and `::` as a helper program to run.
    if (/^(?:ssh:\/\/)?(?:[^@/]*@)?-|^[^/]*::|\p{Cc}/u.test(address)) throw invalid('is not a valid SSH address');
    if (/^(?:ssh:\/\/[^/@]*|[^/@]*):[^/@]*@/.test(address)) throw invalid('contains a password, but SSH uses keys');
    return address;
  }
  if (getRemoteKind(address) === 'http') {
    if (!URL.canParse(address)) throw invalid('is not a valid URL');
    const { password, username, search } = new URL(address);
    // Hosts also accept a token as the user name.
    if (!password && !search && username.length < 32 && !/^(?:gh[opsu]_|glpat-)/.test(username)) return address;
    throw new StewardError(
      'refused',
      'The remote’s address contains a password or token, which would be stored in the fleet and in every invitation.',
      'Leave it out, and give it to each machine with `steward token URL`, or in STEWARD_REMOTE_TOKEN.',
    );
  }
  if (address.startsWith('file://')) return fileURLToPath(address);
  if (address.includes('://'))
    throw invalid(`starts with "${address.split('://')[0]}://", which Steward does not support`);
  return resolveUserPath(system, address, base);
}

export function openRemote(system: LocalSystem, address: string): Remote {
  if (getRemoteKind(address) === 'ssh') return createSshRemote(system, address);
  if (getRemoteKind(address) === 'folder') return createFolderRemote(address);
  const loaded = once(async () => (await import('./http-remote.ts')).createHttpRemote(system, address));
  return {
    fetch: async (...args) => (await loaded()).fetch(...args),
    push: async (...args) => (await loaded()).push(...args),
  };
}
