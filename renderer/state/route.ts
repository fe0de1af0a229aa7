import { create } from 'zustand';

const SCREENS = ['search', 'fleet', 'files', 'boot', 'inbox', 'constraints', 'tasks', 'history'] as const;
export type Screen = (typeof SCREENS)[number];

/** Stored in the URL's fragment, so that reloading and the Back button work. */
export interface Route {
  readonly screen: Screen;
  readonly root?: string | undefined;
  readonly member?: string | undefined;
  readonly path?: string | undefined;
  /** Where to scroll to in the file. */
  readonly at?: 'cut' | 'end' | undefined;
  /** Or a line to scroll to, counted from 1, or a phrase to find. */
  readonly line?: string | undefined;
  readonly find?: string | undefined;
  /** In History, the version to select. */
  readonly version?: string | undefined;
  /** In History, the agent whose snapshots are shown instead of the approved files. */
  readonly machine?: string | undefined;
  /** A sub-page of History or Fleet. `time` is the moment to replay. */
  readonly view?: 'wipes' | 'replaced' | 'decisions' | 'replay' | 'agent' | 'evals' | undefined;
  readonly time?: string | undefined;
  /** In Tasks, the task to scroll to. */
  readonly task?: string | undefined;
}

function parseRoute(): Route {
  const [name, query] = location.hash.slice(2).split('?');
  return {
    ...Object.fromEntries(new URLSearchParams(query)),
    screen: SCREENS.find((screen) => screen === name) ?? 'fleet',
  };
}

export const useRoute = create<Route>(parseRoute);
addEventListener('popstate', () => useRoute.setState(parseRoute(), true));

/** Keeps the screen, project, member and path unless `changes` sets them. Clears all other fields. */
export function navigate(changes: Partial<Route>, how: 'pushState' | 'replaceState' = 'pushState'): void {
  const { screen: current, root, member, path } = useRoute.getState();
  const { screen, ...rest } = { screen: current, root, member, path, ...changes };
  const query = new URLSearchParams(
    Object.entries(rest).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
  history[how](null, '', `#/${screen}?${query}`);
  useRoute.setState(parseRoute(), true);
}

export const openProject = (root: string | undefined): void =>
  navigate({ root, screen: 'fleet', member: undefined, path: undefined });

/** For fleets only. Opening an agent's own file also selects that agent. */
export function openFileAtLine(path: string, line: number): void {
  const member = /^agents\/([^/]+)\//.exec(path)?.[1] ?? useRoute.getState().member;
  navigate({ screen: 'files', path, line: String(line), member });
}
