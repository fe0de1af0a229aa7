// Files that a runtime may drop for good if anything but the agent edits them. An edit to one is handed to the agent.
import { atVersion, profileFor } from '../boot/runtimes.ts';
import { alike, sameLinesInAnyOrder } from '../text/units.ts';
import type { Snapshot } from './snapshot.ts';

/** By the version in steward.yaml and by the one reported: to err here only makes an edit wait. */
export function guardedIn({ rules, machine }: Snapshot): string[] {
  const specs = [rules.runtime, atVersion(rules.runtime, machine?.version?.value)];
  return [...new Set(specs.flatMap((spec) => profileFor(spec).guarded))];
}

export function owedAfter(snapshot: Snapshot, isAsked: (path: string) => boolean): string[] {
  return guardedIn(snapshot).filter((path) => {
    const [found, wanted] = [snapshot.found[path], snapshot.files[path]];
    // Writing a file that is not there overwrites nothing of the agent's, so the guard has nothing to hold against it.
    if (typeof found !== 'string' || alike(found, wanted)) return false;
    return wanted === undefined || !sameLinesInAnyOrder(found, wanted) || isAsked(path);
  });
}

export const requestFile = (folder: string, path: string): string =>
  `${folder}${folder.includes('\\') ? '\\' : '/'}${path}.txt`;

/** It names no line of the edit, since group sessions read the block too. */
export const requestLine = (folder: string, path: string): string =>
  `Your steward asks you to edit ${path} yourself, in your main session. The exact lines are in ${requestFile(folder, path)}.`;
