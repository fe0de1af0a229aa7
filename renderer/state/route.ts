import { create } from 'zustand';

const SCREENS = ['search', 'fleet', 'files', 'boot', 'inbox', 'constraints', 'tasks', 'history'] as const;
export type Screen = (typeof SCREENS)[number];

/** It lives in the address's fragment, so a reload and the Back button keep one's place. */
export interface Route {
  readonly screen: Screen;
  readonly root?: string | undefined;
  readonly member?: string | undefined;
  readonly path?: string | undefined;
  /** Where in the file to start. */
  readonly at?: 'cut' | 'end' | undefined;
  /** Or the line to start at, counted from 1, or the words. */
  readonly line?: string | undefined;
  readonly find?: string | undefined;
  /** In History, the version to start at. */
  readonly version?: string | undefined;
  /** In History, the agent whose machine's snapshots are read in place of the approved files. */
  readonly machine?: string | undefined;
  /** What History shows in place of versions, or Fleet in place of its agents; and the moment to replay. */
  readonly view?: 'wipes' | 'replaced' | 'decisions' | 'replay' | 'agent' | 'evals' | undefined;
  readonly time?: string | undefined;
  /** In Tasks, the one to start at. */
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

/** Goes to the current route with these changes. */
export function navigate(changes: Partial<Route>, how: 'pushState' | 'replaceState' = 'pushState'): void {
  const { screen, ...rest } = {
    ...useRoute.getState(),
    at: undefined,
    line: undefined,
    find: undefined,
    version: undefined,
    machine: undefined,
    view: undefined,
    time: undefined,
    task: undefined,
    ...changes,
  };
  const query = new URLSearchParams(
    Object.entries(rest).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]])),
  );
  history[how](null, '', `#/${screen}?${query}`);
  useRoute.setState(parseRoute(), true);
}

export const openProject = (root: string | undefined): void =>
  navigate({ root, screen: 'fleet', member: undefined, path: undefined });

/** In a fleet. An agent's own file opens as that agent's. */
export const openFileAtLine = (path: string, line: number): void =>
  navigate({
    screen: 'files',
    path,
    line: String(line),
    member: /^agents\/([^/]+)\//.exec(path)?.[1] ?? useRoute.getState().member,
  });
