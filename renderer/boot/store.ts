import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Session } from '../../shared/boot/boot.ts';
import type { Member, Project } from '../project/store.ts';

interface BootState {
  readonly session: Session;
  /** A plain folder has nowhere to record its runtime's version, so the choice is kept here, by the workspace's path. */
  readonly runtimes: Readonly<Record<string, string>>;
}

export const useBoot = create<BootState>()(
  persist((): BootState => ({ session: 'main', runtimes: {} }), {
    name: 'steward:boot',
    version: 1,
    partialize: ({ runtimes }) => ({ runtimes }),
  }),
);

const keyOf = (project: Project, member: Member): string => `${project.root}/${member.folder}`;

export const chosenRuntime = (state: BootState, project: Project, member: Member): string | undefined =>
  project.kind === 'folder' ? state.runtimes[keyOf(project, member)] : undefined;

export const chooseRuntime = (project: Project, member: Member, runtime: string): void =>
  void useBoot.setState(({ runtimes }) => ({ runtimes: { ...runtimes, [keyOf(project, member)]: runtime } }));
