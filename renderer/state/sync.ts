import { create } from 'zustand';
import type { CommandResult } from '../../core/api/commands/table.ts';
import { toProblem } from '../../shared/base/errors.ts';
import { getBackoffDelay } from '../../shared/base/text/time.ts';
import { describeFleetMerge } from '../../shared/preview/deploy/delivery.ts';
import { callCommand } from '../api/client.ts';
import { showAlertNotifications } from './alerts.ts';
import { toast, useApp } from './app.ts';
import { refreshProject } from './project.ts';
import { useRoute } from './route.ts';

type PullProblem = CommandResult<'sync.pull'>['problems'][number];

interface SyncState {
  readonly pulling: boolean;
  /** What went wrong in the last pull or deployment. */
  readonly problems: readonly PullProblem[];
  /** The description of the next deployment. It is kept here because Make it fit replaces the Deploy dialog. */
  readonly note: string;
}

const INITIAL_STATE: SyncState = { pulling: false, problems: [], note: '' };
export const useSync = create<SyncState>(() => INITIAL_STATE);

useRoute.subscribe((route, before) => {
  if (route.root !== before.root) useSync.setState(INITIAL_STATE);
});

export async function pullFleet(root: string): Promise<void> {
  if (useSync.getState().pulling) return;
  const { root: rootAtStart } = useRoute.getState();
  useSync.setState({ pulling: true });
  useApp.setState({ progress: '' });
  const { problems, ...merged } = await callCommand('sync.pull', { root }).catch((error: unknown) => ({
    problems: [toProblem(error)],
    merged: [],
    clashes: [],
    disputes: [],
  }));
  const note = describeFleetMerge(merged);
  if (note) toast(note, { failed: merged.clashes.length + merged.disputes.length > 0 });
  await refreshProject();
  if (useRoute.getState().root === rootAtStart) useSync.setState({ pulling: false, problems });
  await runEvalsAndNotify(root);
}

/** Runs after a pull or a deployment. It does not wait for the evals of linked folders, which can take minutes. */
export async function runEvalsAndNotify(root: string): Promise<void> {
  callCommand('evals.runLinked', { root })
    .then(({ ran }) => (ran > 0 ? showAlertNotifications(root) : undefined))
    .catch(() => undefined);
  await showAlertNotifications(root).catch(() => undefined);
}

const PULL_INTERVAL_MS = 2 * 60 * 1000;

/** Pulls now, every two minutes, and when the focus or the network returns. Returns a function that stops this. */
export function startAutoPull(root: string): () => void {
  const stopping = new AbortController();
  let [timer, failures, lastAt] = [0, 0, 0];
  async function pull(): Promise<void> {
    clearTimeout(timer);
    lastAt = Date.now();
    await pullFleet(root);
    failures = useSync.getState().problems.some(({ kind }) => kind === 'remote') ? failures + 1 : 0;
    clearTimeout(timer);
    if (!stopping.signal.aborted)
      timer = window.setTimeout(() => void pull(), getBackoffDelay(failures, PULL_INTERVAL_MS, Math.random()));
  }
  addEventListener('online', () => void pull(), { signal: stopping.signal });
  addEventListener('focus', () => Date.now() - lastAt > PULL_INTERVAL_MS / 2 && void pull(), {
    signal: stopping.signal,
  });
  void pull();
  return () => {
    stopping.abort();
    clearTimeout(timer);
  };
}
