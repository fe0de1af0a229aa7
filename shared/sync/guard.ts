// Files that a runtime may drop for good if anything but the agent edits them. An edit to one is handed to the agent.
import { atVersion, profileFor } from '../boot/runtimes.ts';
import { alike, sameLinesInAnyOrder } from '../text/units.ts';
import type { Snapshot } from './snapshot.ts';

/** By the version in steward.yaml and by the one reported: to err here only makes an edit wait. */
export function guardedIn({ rules, machine }: Snapshot): string[] {
  const specs = [rules.runtime, atVersion(rules.runtime, machine?.version?.value)];
  return [...new Set(specs.flatMap((spec) => profileFor(spec).guarded))].filter(
    (path) => machine?.guard?.[path] !== 'unwritten',
  );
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

export const droppedIn = ({ machine }: Snapshot): string[] =>
  Object.keys(machine?.guard ?? {}).filter((path) => machine?.guard?.[path] === 'dropped');

export interface GuardAlert {
  readonly dropped: boolean;
  readonly text: string;
  readonly cure: string;
}

export function guardAlerts({ machine }: Snapshot): GuardAlert[] {
  return Object.entries(machine?.guard ?? {}).flatMap(([path, state]): GuardAlert | [] => {
    if (state === 'dropped') {
      return {
        dropped: true,
        text: `OpenClaw has dropped ${path} from every prompt, since it was edited from outside, or in a turn that it does not trust.`,
        cure: `Read the file. If you trust it, ask the agent in its main session to write ${path} once, delete it, and write it afresh, all with its own file tools.`,
      };
    }
    if (state !== 'at-risk') return [];
    return {
      dropped: false,
      text: `${path} was edited by something other than the agent’s file tools, so OpenClaw will drop it at the agent’s next write.`,
      cure: 'On its machine, put back the text that the agent last wrote. History has it.',
    };
  });
}
