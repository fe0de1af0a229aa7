import { create } from 'zustand';
import type { ResultOf } from '../../core/api/commands/table.ts';
import { problemOf } from '../../shared/base/errors.ts';
import { mergedNote } from '../../shared/preview/deploy/delivery.ts';
import { pauseAfter } from '../../shared/base/text/time.ts';
import { call } from '../api/client.ts';
import { notify } from './alerts.ts';
import { toast, useApp } from './app.ts';
import { refresh } from './project.ts';
import { useRoute } from './route.ts';

export type SyncProblem = ResultOf<'sync.pull'>['problems'][number];

interface SyncState {
  readonly pulling: boolean;
  /** What went wrong in the last pull or deployment. */
  readonly problems: readonly SyncProblem[];
  /** What the next deployment is for. It outlasts the dialog, which closes on the way to a fix. */
  readonly note: string;
}

const AT_REST: SyncState = { pulling: false, problems: [], note: '' };
export const useSync = create<SyncState>(() => AT_REST);

useRoute.subscribe((route, before) => {
  if (route.root !== before.root) useSync.setState(AT_REST);
});

export async function pull(root: string): Promise<void> {
  if (useSync.getState().pulling) return;
  const { root: opened } = useRoute.getState();
  useSync.setState({ pulling: true });
  useApp.setState({ progress: '' });
  const { problems, ...merged } = await call('sync.pull', { root }).catch((error: unknown) => ({
    problems: [problemOf(error)],
    merged: [],
    clashes: [],
    disputes: [],
  }));
  const note = mergedNote(merged);
  if (note) toast(note, { failed: merged.clashes.length + merged.disputes.length > 0 });
  await refresh();
  if (useRoute.getState().root === opened) useSync.setState({ pulling: false, problems });
  await followUp(root);
}

/** After news from the machines. The evals of linked folders are not waited for, since one may take minutes. */
export async function followUp(root: string): Promise<void> {
  call('evals.runLinked', { root })
    .then(({ ran }) => (ran > 0 ? notify(root) : undefined))
    .catch(() => undefined);
  await notify(root).catch(() => undefined);
}

const PULL_EVERY_MS = 2 * 60 * 1000;

/** Pulls now, every two minutes, and on coming back to the window or the network. Returns what stops that. */
export function keepPulling(root: string): () => void {
  const stopping = new AbortController();
  let [timer, failures, lastAt] = [0, 0, 0];
  async function again(): Promise<void> {
    clearTimeout(timer);
    lastAt = Date.now();
    await pull(root);
    failures = useSync.getState().problems.some(({ kind }) => kind === 'remote') ? failures + 1 : 0;
    clearTimeout(timer);
    if (!stopping.signal.aborted)
      timer = window.setTimeout(() => void again(), pauseAfter(failures, PULL_EVERY_MS, Math.random()));
  }
  addEventListener('online', () => void again(), { signal: stopping.signal });
  addEventListener('focus', () => Date.now() - lastAt > PULL_EVERY_MS / 2 && void again(), { signal: stopping.signal });
  void again();
  return () => {
    stopping.abort();
    clearTimeout(timer);
  };
}
