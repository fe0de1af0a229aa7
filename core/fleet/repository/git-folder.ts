// Locates things in a fleet's .git folder. This needs no settings, so it also works for a fleet that is broken or not created yet.
import path from 'node:path';
import { GitStore } from '../../platform/git/store.ts';

export const openFleetStore = (root: string): GitStore => new GitStore(path.join(root, '.git'));

/** The path of a file that belongs only to this computer, and is never committed. */
export const getLocalFile = (root: string, name: string): string => path.join(root, '.git', 'steward', name);
