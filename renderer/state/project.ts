import { create } from 'zustand';
import type { CommandInput, CommandName, CommandResult } from '../../core/api/commands/table.ts';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { isCutOrDropped } from '../../shared/runtimes/common/boot/boot.ts';
import type { AgentSyncState } from '../../shared/sync/steward/next-deployment.ts';
import { callCommand, callShell, sendCommand } from '../api/client.ts';
import { toast, toastError, useApp, type Toast } from './app.ts';
import { getMainBootPreview } from './boot-preview.ts';
import { getProjectInput } from './boot.ts';
import { useRoute } from './route.ts';

/** The open folder: a fleet, or a plain folder with workspaces. */
export type LoadedProject = CommandResult<'project.read'>;
export type FleetProject = Extract<LoadedProject, { kind: 'fleet' }>;
/** An agent of a fleet, or a workspace in a plain folder. */
export type ProjectMember = LoadedProject['members'][number];

/** Undefined for a workspace in a plain folder. */
export const getSyncState = ({ bootInput }: ProjectMember): AgentSyncState | undefined =>
  bootInput.kind === 'agent' ? bootInput.syncState : undefined;

interface ProjectState {
  readonly project?: LoadedProject | undefined;
  /** Why the last read failed. The project as it was read before stays on screen. */
  readonly problem?: Problem | undefined;
}

export const useProject = create<ProjectState>(() => ({}));

let lastRequestId = 0;
let lastResponseId = 0;

export async function refreshProject(): Promise<void> {
  const { root } = useRoute.getState();
  if (!root) return;
  const requestId = ++lastRequestId;
  const remember = !useProject.getState().project;
  const state = await callCommand('project.read', { ...getProjectInput(root), remember }).then(
    (project): ProjectState => ({ project, problem: undefined }),
    (error: unknown): ProjectState => ({ problem: toProblem(error) }),
  );
  if (requestId < lastResponseId || root !== useRoute.getState().root) return;
  lastResponseId = requestId;
  useProject.setState(state);
  if (remember && state.project) await callShell('opened', {}).catch(() => undefined);
}

export async function refreshIfChanged(): Promise<void> {
  const { project, problem } = useProject.getState();
  if (!project && !problem) return;
  const seen =
    project && !problem
      ? await callCommand('project.revision', getProjectInput(project.root)).catch(() => undefined)
      : undefined;
  if (!seen || seen.revision !== useProject.getState().project?.revision) await refreshProject();
}

export function loadProjectFromRoute(): void {
  useRoute.subscribe((route, before) => {
    if (route.root === before.root) return;
    useProject.setState({}, true);
    if (useApp.getState().toast?.undo ?? useApp.getState().toast?.failed) useApp.setState({ toast: undefined });
    void refreshProject();
  });
  void refreshProject();
}

/** The agent or workspace on screen: the selected one, or else the first with a cut file, or else the first. */
export function useMember(project: LoadedProject): ProjectMember | undefined {
  const name = useRoute((route) => route.member);
  const members: readonly ProjectMember[] = project.members;
  return (
    members.find((member) => member.name === name) ??
    members.find((member) => getMainBootPreview(member.bootInput).boot.files.some(isCutOrDropped)) ??
    members[0]
  );
}

/** `undo` is for plain folders, which record no actions. */
type ToastMessage = string | Pick<Toast, 'text' | 'failed' | 'undo'>;

/**
 * Runs a command that edits the fleet, reads the fleet again, and shows `message` in a toast. The toast's Undo reverts
 * exactly this action, even if others follow it. There is no Undo if the command changed nothing.
 */
export async function callWithUndo<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name> & { readonly root: string },
  message: ToastMessage | ((result: CommandResult<Name>) => ToastMessage | Promise<ToastMessage>),
): Promise<void> {
  const { result, action } = await sendCommand(name, input);
  const shown = typeof message === 'function' ? await message(result) : message;
  await refreshProject();
  const { text, failed, undo: customUndo } = typeof shown === 'string' ? { text: shown } : shown;
  const undo = action === undefined ? customUndo : () => callCommand('fleet.undo', { root: input.root, id: action });
  toast(text, { failed, undo: undo && (() => undo().then(refreshProject)) });
}

/** `callWithUndo` for a control that has no place to show an error. The error goes to a toast. */
export const runWithUndo = <Name extends CommandName>(...args: Parameters<typeof callWithUndo<Name>>): void =>
  void callWithUndo(...args).catch(toastError);
