// Connects the page to its shell: the first request, the shell's events, and polling for changes on disk.
import type { ShellEvent } from '../../shared/base/desktop-shell.ts';
import { toProblem } from '../../shared/base/errors.ts';
import { callCommand, callShell, storeLaunchToken } from '../api/client.ts';
import { flushDrafts, hasUnstoredDraft } from '../features/files/draft.ts';
import { useApp } from '../state/app.ts';
import { handleShortcut, runMenuAction } from '../state/menu-actions.ts';
import { loadProjectFromRoute, refreshIfChanged, useProject } from '../state/project.ts';
import { decisionQueue, useReview } from '../state/review.ts';
import { navigate, openProject, useRoute } from '../state/route.ts';

const MIN_POLL_INTERVAL_MS = 1_000;
const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function flushUnsavedWork(): Promise<void> {
  await Promise.all([flushDrafts(), decisionQueue.run(() => Promise.resolve())]);
  await callShell('flushed', {});
}

async function handleShellEvent(event: ShellEvent): Promise<void> {
  if (event.type === 'open') openProject(event.folder);
  else if (event.type === 'progress') useApp.setState({ progress: event.message });
  else if (event.type === 'flush') await flushUnsavedWork();
  else if ((event.action === 'undo' || event.action === 'redo') && document.activeElement?.matches('input, textarea')) {
    // oxlint-disable-next-line typescript/no-deprecated -- no other API reaches a text field's undo history
    document.execCommand(event.action);
  } else runMenuAction(event.action);
}

async function pollShellEvents(from: number): Promise<never> {
  for (let cursor = from; ;) {
    try {
      const answer = await callShell('events', { cursor });
      ({ cursor } = answer);
      for (const event of answer.events) await handleShellEvent(event);
    } catch {
      await sleep(MIN_POLL_INTERVAL_MS); // `pollDisk` reports the lost connection.
    }
  }
}

/** Watching a folder tree is unreliable on some platforms, so this polls, and spends at most a tenth of the time on it. */
async function pollDisk(): Promise<never> {
  for (;;) {
    const startedAt = Date.now();
    if (!document.hidden) await refreshIfChanged();
    await sleep(Math.min(10_000, Math.max(MIN_POLL_INTERVAL_MS, (Date.now() - startedAt) * 9)));
  }
}

export async function connectToShell(): Promise<void> {
  const isLaunch = storeLaunchToken();
  addEventListener('keydown', handleShortcut);
  addEventListener('beforeunload', (event) => {
    // A decision leaves the list at once, but waits in this page until the core has recorded the earlier ones.
    const { deciding, undoing } = useReview.getState();
    if (hasUnstoredDraft() || deciding.size + undoing > 0) event.preventDefault();
  });
  try {
    const { desktop, folder, cursor } = await callShell('hello', {});
    if (isLaunch && !useRoute.getState().root) {
      navigate({ root: folder ?? (await callCommand('project.start', {})).recent[0]?.root }, 'replaceState');
    }
    useApp.setState({ ready: true, desktop });
    loadProjectFromRoute();
    void pollShellEvents(cursor);
    void pollDisk();
  } catch (error) {
    useProject.setState({ problem: toProblem(error) });
  }
}
