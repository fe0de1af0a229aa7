import { createReachLookup } from '../../shared/preview/boot/reach.ts';
import { getForecast } from './boot-preview.ts';
import { findFileOwner, getWorkspaceFileName } from './file-preview.ts';
import type { LoadedProject } from './project.ts';

/** Whether a file of the project is an agent's note, which must not be called approved. */
export function isNoteFile(project: LoadedProject, path: string): boolean {
  const owner = findFileOwner(project, path);
  if (owner?.bootInput.kind !== 'agent') return false;
  const { syncState, fleet, today } = owner.bootInput;
  return createReachLookup(syncState, fleet, today)(getWorkspaceFileName(project, getForecast(owner), path)).isNote;
}
