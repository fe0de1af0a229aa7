import path from 'node:path';
import { Store } from '../../platform/git/store.ts';

/** It needs no settings, so it also serves a fleet that cannot be read, or is not made yet. */
export const fleetStore = (root: string): Store => new Store(path.join(root, '.git'));
