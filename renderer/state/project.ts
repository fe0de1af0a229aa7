import { create } from 'zustand';
import type { CommandName, InputOf, ResultOf } from '../../core/api/commands/table.ts';
import { problemOf, type Problem } from '../../shared/base/errors.ts';
import { isLosing } from '../../shared/runtimes/common/boot/boot.ts';
import { askShell, call, send } from '../api/client.ts';
import { toast, useApp } from './app.ts';
import { choiceOf } from './boot.ts';
import { mainBootOf } from './outlook.ts';
import { useRoute } from './route.ts';

export type Project = ResultOf<'project.read'>;
export type Fleet = Extract<Project, { kind: 'fleet' }>;
export type Member = Project['members'][number];

interface ProjectState {
  readonly project?: Project | undefined;
  /** Why it could not be read just now. The last good reading stays on screen beneath. */
  readonly problem?: Problem | undefined;
}

export const useProject = create<ProjectState>(() => ({}));

let lastAsked = 0;
let lastAnswered = 0;

export async function refresh(): Promise<void> {
  const { root } = useRoute.getState();
  if (!root) return;
  const asked = ++lastAsked;
  const remember = !useProject.getState().project;
  const state = await call('project.read', { ...choiceOf(root), remember }).then(
    (project): ProjectState => ({ project, problem: undefined }),
    (error: unknown): ProjectState => ({ problem: problemOf(error) }),
  );
  if (asked < lastAnswered || root !== useRoute.getState().root) return;
  lastAnswered = asked;
  useProject.setState(state);
  if (remember && state.project) await askShell('opened', {}).catch(() => undefined);
}

export async function lookForChanges(): Promise<void> {
  const { project, problem } = useProject.getState();
  if (!project && !problem) return;
  const seen =
    project && !problem ? await call('project.revision', choiceOf(project.root)).catch(() => undefined) : undefined;
  if (!seen || seen.revision !== useProject.getState().project?.revision) await refresh();
}

export function followRoute(): void {
  useRoute.subscribe((route, before) => {
    if (route.root === before.root) return;
    useProject.setState({}, true);
    if (useApp.getState().toast?.undo ?? useApp.getState().toast?.failed) useApp.setState({ toast: undefined });
    void refresh();
  });
  void refresh();
}

/** The agent or workspace in view: the chosen one, or else the first that loses text. */
export function useMember(project: Project): Member | undefined {
  const name = useRoute((route) => route.member);
  const members: readonly Member[] = project.members;
  return (
    members.find((member) => member.name === name) ??
    members.find((member) => mainBootOf(member.subject).boot.files.some(isLosing)) ??
    members[0]
  );
}

type Message =
  | string
  | {
      readonly text: string;
      readonly failed?: boolean;
      /** For a plain folder, which has no actions to take back. */
      readonly undo?: () => Promise<unknown>;
    };

/**
 * Runs a command that edits the fleet, reads the fleet again, and shows `message` in a toast. Its Undo takes back the
 * action that this call made, whatever else is done meanwhile. There is no Undo if the call changed nothing.
 */
export async function callWithUndo<Name extends CommandName>(
  name: Name,
  input: InputOf<Name> & { readonly root: string },
  message: Message | ((result: ResultOf<Name>) => Message | Promise<Message>),
): Promise<void> {
  const { result, action } = await send(name, input);
  const shown = typeof message === 'function' ? await message(result) : message;
  await refresh();
  const { text, failed, undo: own }: Exclude<Message, string> = typeof shown === 'string' ? { text: shown } : shown;
  const undo = action === undefined ? own : () => call('fleet.undo', { root: input.root, id: action });
  toast(text, { failed, undo: undo && (() => undo().then(refresh)) });
}
