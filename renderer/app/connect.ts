// Ties the page to its shell: the first hello, the shell's events, and the watch on the disk.
import type { ShellEvent } from '../../shared/base/desktop-shell.ts';
import { problemOf } from '../../shared/base/errors.ts';
import { askShell, call, takeToken } from '../api/client.ts';
import { flushDrafts, hasUnstoredDraft } from '../features/files/draft.ts';
import { onShortcut, perform } from '../state/actions.ts';
import { useApp } from '../state/app.ts';
import { followRoute, lookForChanges, useProject } from '../state/project.ts';
import { go, openProject, useRoute } from '../state/route.ts';

const LEAST_PAUSE_MS = 1_000;
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function onEvent(event: ShellEvent): Promise<void> {
  if (event.type === 'open') openProject(event.folder);
  else if (event.type === 'progress') useApp.setState({ progress: event.message });
  else if (event.type === 'flush') await flushDrafts().then(() => askShell('flushed', {}));
  else if ((event.action === 'undo' || event.action === 'redo') && document.activeElement?.matches('input, textarea')) {
    // oxlint-disable-next-line typescript/no-deprecated -- nothing else reaches a text field's own history
    document.execCommand(event.action);
  } else perform(event.action);
}

async function listen(from: number): Promise<never> {
  for (let cursor = from; ;) {
    try {
      const answer = await askShell('events', { cursor });
      ({ cursor } = answer);
      for (const event of answer.events) await onEvent(event);
    } catch {
      await pause(LEAST_PAUSE_MS); // The watch on the disk tells the user.
    }
  }
}

/** Watching a tree is unreliable on some platforms, so it is looked at instead, for at most a tenth of the time. */
async function watchDisk(): Promise<never> {
  for (;;) {
    const started = Date.now();
    if (!document.hidden) await lookForChanges();
    await pause(Math.min(10_000, Math.max(LEAST_PAUSE_MS, (Date.now() - started) * 9)));
  }
}

export async function connect(): Promise<void> {
  const isLaunch = takeToken();
  addEventListener('keydown', onShortcut);
  addEventListener('beforeunload', (event) => {
    if (hasUnstoredDraft()) event.preventDefault();
  });
  try {
    const { desktop, folder, cursor } = await askShell('hello', {});
    if (isLaunch && !useRoute.getState().root) {
      go({ root: folder ?? (await call('project.start', {})).recent[0]?.root }, 'replaceState');
    }
    useApp.setState({ ready: true, desktop });
    followRoute();
    void listen(cursor);
    void watchDisk();
  } catch (error) {
    useProject.setState({ problem: problemOf(error) });
  }
}
