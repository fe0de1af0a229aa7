import { fileURLToPath } from 'node:url';
import { StewardError } from '../../shared/errors.ts';
import { typedPath, type Machine } from '../context.ts';
import { folderRemote } from './folder-remote.ts';
import { httpRemote } from './http-remote.ts';
import type { Remote } from './remote.ts';

export function kindOf(address: string): 'http' | 'ssh' | 'folder' {
  if (/^https?:\/\//i.test(address)) return 'http';
  return /^ssh:\/\/|^(?:[^/\\@:]+@)?[^/\\@:]{2,}:(?!\/\/)/.test(address) ? 'ssh' : 'folder';
}

/** A remote's address as it can be stored and sent to another machine. A folder's is made absolute, from `base`. */
export function checkAddress(machine: Machine, given: string, base: string): string {
  const address = given.trim();
  const invalid = (cause: string): StewardError =>
    new StewardError(
      'invalid',
      `The remote's address ${cause}.`,
      'Give an http:// or https:// address, or the path of a bare git repository.',
    );
  if (address === '') throw invalid('is empty');
  if (kindOf(address) === 'ssh') return address;
  if (kindOf(address) === 'http') {
    if (!URL.canParse(address)) throw invalid('is not a valid URL');
    const { password, username } = new URL(address);
    // Hosts also take a token in the user name's place.
    if (!password && username.length < 32) return address;
    throw new StewardError(
      'refused',
      'The remote’s address holds a password or token, which would be stored in the fleet and in every invitation.',
      'Leave it out, and set STEWARD_REMOTE_TOKEN on each machine instead.',
    );
  }
  if (address.startsWith('file://')) return fileURLToPath(address);
  if (address.includes('://'))
    throw invalid(`starts with "${address.split('://')[0]}://", which Steward does not speak`);
  return typedPath(machine, address, base);
}

export function remoteAt(machine: Machine, address: string): Remote {
  if (kindOf(address) === 'ssh') {
    throw new StewardError(
      'remote',
      `The remote ${address} needs SSH, which this version of Steward does not speak.`,
      'Use the repository’s https:// address, or a bare repository’s path.',
    );
  }
  return kindOf(address) === 'http' ? httpRemote(address, machine.remoteToken) : folderRemote(address);
}
