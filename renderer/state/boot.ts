import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { SessionKind } from '../../shared/base/sessions.ts';
import type { BootLimits, Profile } from '../../shared/runtimes/common/boot/boot.ts';
import type { RuntimeSpec } from '../../shared/runtimes/runtimes.ts';
import type { CostRates } from '../../shared/sync/fleet/config.ts';

export interface PreviewOverrides {
  readonly runtime?: RuntimeSpec | undefined;
  readonly limits?: BootLimits;
}

interface BootState {
  readonly session: SessionKind;
  /** The phrase that is being traced. */
  readonly phrase: string;
  /** A plain folder has no steward.yaml, so its runtimes and rates are stored here. Keyed by workspace path. */
  readonly runtimes: Readonly<Record<string, string>>;
  readonly rates: CostRates;
}

export const useBoot = create<BootState>()(
  persist((): BootState => ({ session: 'main', phrase: '', runtimes: {}, rates: {} }), {
    name: 'steward:boot',
    version: 1,
    partialize: ({ runtimes, rates }) => ({ runtimes, rates }),
  }),
);

export const resolveSession = ({ sessions }: Profile, session: SessionKind): SessionKind =>
  sessions.includes(session) ? session : 'main';

/** The selected session kind, or `main` if the runtime does not have that kind. */
export const useSession = (profile: Profile): SessionKind => useBoot((state) => resolveSession(profile, state.session));

/** The input that identifies a project to the core's commands. */
export function getProjectInput(root: string): { root: string; runtimes: Record<string, string> } {
  const chosen = Object.entries(useBoot.getState().runtimes).filter(([path]) => path.startsWith(`${root}/`));
  return {
    root,
    runtimes: Object.fromEntries(chosen.map(([path, runtime]) => [path.slice(root.length + 1), runtime])),
  };
}

export const setFolderRuntime = (root: string, folder: string, runtime: string): void =>
  void useBoot.setState(({ runtimes }) => ({ runtimes: { ...runtimes, [`${root}/${folder}`]: runtime } }));
