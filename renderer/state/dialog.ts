// The one dialog that is open above the screens. Each file in renderer/dialogs exports a function that opens its dialog.
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { useApp } from './app.ts';
import { callWithUndo, type FleetProject, type LoadedProject, type ProjectMember } from './project.ts';
import { useRoute } from './route.ts';

/** It is called again whenever the project is read again, so the dialog always has current data. */
type RenderDialog = (project: LoadedProject | undefined) => ReactNode;

export const useDialog = create<{ readonly render?: RenderDialog | undefined }>(() => ({}));

export function openDialog(render: RenderDialog): void {
  useApp.setState({ progress: '' });
  useDialog.setState({ render });
}

export const closeDialog = (): void => useDialog.setState({ render: undefined });

// A dialog belongs to the project in which it was opened.
useRoute.subscribe((route, before) => {
  if (before.root && route.root !== before.root) closeDialog();
});

/** `callWithUndo` for a dialog's main button. It closes the dialog as soon as the command succeeds. */
export const submitWithUndo: typeof callWithUndo = (name, input, message) =>
  callWithUndo(name, input, (result) => {
    closeDialog();
    return typeof message === 'function' ? message(result) : message;
  });

/** The dialog shows only while a fleet is open. */
export const openFleetDialog = (render: (fleet: FleetProject) => ReactNode): void =>
  openDialog((project) => project?.kind === 'fleet' && render(project));

/** The dialog shows only while the project has an agent or workspace of this name. */
export const openMemberDialog = (
  name: string,
  render: (project: LoadedProject, member: ProjectMember) => ReactNode,
): void =>
  openDialog((project) => {
    const member = project?.members.find((each) => each.name === name);
    return project && member && render(project, member);
  });
