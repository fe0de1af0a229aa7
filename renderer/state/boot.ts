import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Limits, Profile } from '../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../shared/base/sessions.ts';
import type { Spec } from '../../shared/runtimes/runtimes.ts';
import type { Rates } from '../../shared/sync/fleet/config.ts';

export interface Supposed {
  readonly runtime?: Spec | undefined;
  readonly limits?: Limits;
}

interface BootState {
  readonly session: Session;
  /** The phrase that is being traced. */
  readonly phrase: string;
  /** A plain folder has nowhere to record these, so they are kept here. The runtimes go by each workspace's path. */
  readonly runtimes: Readonly<Record<string, string>>;
  readonly rates: Rates;
}

export const useBoot = create<BootState>()(
  persist((): BootState => ({ session: 'main', phrase: '', runtimes: {}, rates: {} }), {
    name: 'steward:boot',
    version: 1,
    partialize: ({ runtimes, rates }) => ({ runtimes, rates }),
  }),
);

export const sessionFor = ({ sessions }: Profile, session: Session): Session =>
  sessions.includes(session) ? session : 'main';

/** The chosen kind of session, where the runtime has it. */
export const useSession = (profile: Profile): Session => useBoot((state) => sessionFor(profile, state.session));

/** A project as the core's commands take it. */
export function choiceOf(root: string): { root: string; runtimes: Record<string, string> } {
  const chosen = Object.entries(useBoot.getState().runtimes).filter(([path]) => path.startsWith(`${root}/`));
  return {
    root,
    runtimes: Object.fromEntries(chosen.map(([path, runtime]) => [path.slice(root.length + 1), runtime])),
  };
}

export const chooseRuntime = (root: string, folder: string, runtime: string): void =>
  void useBoot.setState(({ runtimes }) => ({ runtimes: { ...runtimes, [`${root}/${folder}`]: runtime } }));
