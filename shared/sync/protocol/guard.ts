// A file is "guarded" if its runtime may permanently drop it from the prompt when anyone but the agent edits it. Sync
// therefore asks the agent to make the edit.
import { hasSameLinesInAnyOrder, isSameContent } from '../../base/text/units.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import type { MemoryMode } from '../fleet/config.ts';
import { getSnapshotRuntime, type Snapshot } from './snapshot.ts';

/** "Approved memory only" applies only while Steward's plugin can put a dropped file into the prompt. */
export const pluginSuppliesMemory = ({ rules, machine }: Snapshot): boolean =>
  Boolean(rules.approvedMemoryOnly && machine?.hook?.seesPrompts && machine.hook.firedAt && machine.guard);

/** Uses both the runtime version in steward.yaml and the reported one. Guarding too many files only delays an edit. */
export function getGuardedFiles(snapshot: Snapshot): string[] {
  const { rules, machine } = snapshot;
  if (pluginSuppliesMemory(snapshot)) return [];
  const specs = [rules.runtime, getSnapshotRuntime(snapshot)];
  return [...new Set(specs.flatMap((spec) => getProfile(spec).guarded))].filter(
    (path) => machine?.guard?.[path] !== 'unwritten',
  );
}

export function findRequestedEdits(snapshot: Snapshot, isRequested: (path: string) => boolean): string[] {
  return getGuardedFiles(snapshot).filter((path) => {
    const [onDisk, wanted] = [snapshot.found[path], snapshot.files[path]];
    // Creating a missing file overwrites nothing that the agent wrote, so it does not trigger the guard.
    if (typeof onDisk !== 'string' || isSameContent(onDisk, wanted)) return false;
    return wanted === undefined || !hasSameLinesInAnyOrder(onDisk, wanted) || isRequested(path);
  });
}

export const getRequestFilePath = (folder: string, path: string): string =>
  `${folder}${folder.includes('\\') ? '\\' : '/'}${path}.txt`;

/** The line in the boot block that requests an edit. It quotes no text, because group sessions read the block too. */
export const formatRequestLine = (folder: string, path: string): string =>
  `Your steward asks you to edit ${path} yourself, in your main session. The exact lines are in ${getRequestFilePath(folder, path)}.`;

export const getDroppedFiles = ({ machine }: Snapshot): string[] =>
  Object.keys(machine?.guard ?? {}).filter((path) => machine?.guard?.[path] === 'dropped');

/** Explains each mode before the user chooses. */
export const MEMORY_MODE_LABELS: Record<MemoryMode, { readonly label: string; readonly meaning: readonly string[] }> = {
  'agent-edits': {
    label: 'Ask the agent to make edits',
    meaning: [
      'Once the agent has written MEMORY.md or USER.md, sync leaves that file alone, and the boot block asks the agent to make your edit.',
      'A line that you reject stays in its prompt until the agent has done so.',
    ],
  },
  'approved-only': {
    label: 'Approved memory only',
    meaning: [
      'Sync edits MEMORY.md and USER.md itself. At the agent’s next write after that, OpenClaw drops the file from every prompt permanently, and Steward’s plugin supplies the approved copy.',
      'After that, the agent does not remember its new notes in that file until you accept and deploy them.',
      'If the plugin is off, or cannot confirm that a session is private, that session starts without MEMORY.md.',
      'Switching back does not bring the file back: the agent has to delete it and write it again.',
    ],
  },
};
