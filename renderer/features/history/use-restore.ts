import { toProblem } from '../../../shared/base/errors.ts';
import { callCommand } from '../../api/client.ts';
import { useAsyncAction, type AsyncAction } from '../../api/hooks.ts';
import { callWithUndo, refreshProject } from '../../state/project.ts';

interface Restore extends Omit<AsyncAction, 'run'> {
  /** `seen` identifies the file as it was shown. It comes from `history.compare`. */
  readonly restore: (version: string, seen: string) => void;
}

/** `onChange` is called after a restore, and after a refusal because the file has changed since it was shown. */
export function useRestore(root: string, path: string, onChange?: () => void): Restore {
  const { busy, problem, run } = useAsyncAction();
  async function restore(version: string, seen: string): Promise<void> {
    try {
      await callWithUndo('history.restore', { root, path, version, seen }, ({ changed, replaced, text }) =>
        changed
          ? {
              text: 'Restored.',
              undo: () => callCommand('files.restore', { root, files: [{ path, seen: text, text: replaced }] }),
            }
          : 'The file already has this text.',
      );
      onChange?.();
    } catch (error) {
      if (toProblem(error).kind === 'outdated') await refreshProject().then(onChange);
      throw error;
    }
  }
  return { busy, problem, restore: (version, seen) => run(() => restore(version, seen)) };
}
