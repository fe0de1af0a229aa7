import { StewardError } from '../../../shared/base/errors.ts';
import type { Oid } from './formats.ts';
import type { Store } from './store.ts';

/** Another repository, seen from a local store. Nothing is ever forced. */
export interface Remote {
  /** Brings in these branches' objects, and returns the tip of each that exists. It moves no local ref. */
  fetch(store: Store, branches: readonly string[]): Promise<ReadonlyMap<string, Oid>>;
  /** Throws an `outdated` error if the branch there has commits that `oid` lacks. */
  push(store: Store, branch: string, oid: Oid): Promise<void>;
}

export const MAIN = 'main';
export const refOf = (branch: string): string => `refs/heads/${branch}`;

export const movedOn = (branch: string): StewardError =>
  new StewardError('outdated', `Another computer changed "${branch}" on the remote at the same moment.`, 'Try again.');

/** The remote said nothing until the time was up, so there is no point in asking it again at once. */
export class RemoteTimeout extends StewardError {
  constructor(address: string) {
    super('remote', `The remote ${address} did not answer in time.`, 'Try again later. Nothing was lost.');
  }
}
