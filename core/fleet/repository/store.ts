// What lies in a fleet's .git folder. It needs no settings, so it also serves a fleet that cannot be read, or is not made yet.
import path from 'node:path';
import { Store } from '../../platform/git/store.ts';

export const fleetStore = (root: string): Store => new Store(path.join(root, '.git'));

/** For what belongs to this computer's copy alone, and is never committed. */
export const localFile = (root: string, name: string): string => path.join(root, '.git', 'steward', name);
