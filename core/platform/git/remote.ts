import { StewardError } from '../../../shared/base/errors.ts';
import type { Oid } from './formats.ts';
import type { GitStore } from './store.ts';

/** Another repository that a local store fetches from and pushes to. Pushes are never forced. */
export interface Remote {
  /** Fetches the objects of these branches, and returns the tip of each that exists. It moves no local ref. */
  fetch(store: GitStore, branches: readonly string[]): Promise<ReadonlyMap<string, Oid>>;
  /** Throws an `outdated` error if the remote branch has commits that `oid` lacks. */
  push(store: GitStore, branch: string, oid: Oid): Promise<void>;
}

export const MAIN_BRANCH = 'main';
export const getBranchRef = (branch: string): string => `refs/heads/${branch}`;

export const createRemoteError = (address: string, cause: string, next: string): StewardError =>
  new StewardError('remote', `The remote ${address} ${cause}.`, `${next} Nothing was lost.`);

export const createBranchMovedError = (branch: string): StewardError =>
  new StewardError('outdated', `Another computer changed "${branch}" on the remote at the same moment.`, 'Try again.');

/** The remote did not answer in time, so callers should not retry at once. */
export class RemoteTimeoutError extends StewardError {
  constructor(address: string) {
    super('remote', `The remote ${address} did not answer in time.`, 'Try again later. Nothing was lost.');
  }
}
